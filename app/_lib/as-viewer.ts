import type { PersonActor } from "@/lib/domain/access.ts";
import type { Operations } from "@/lib/operations/index.ts";
import { attempt } from "./attempt.ts";
import { operations, type ResultOf } from "./runtime.ts";
import { requirePageViewer, requireViewer } from "./viewer.ts";

type ArgumentsOf<Operation> = Operation extends (actor: PersonActor, ...rest: infer Rest) => unknown ? Rest : never;
type Coercions<Arguments> = { [Index in keyof Arguments]: (given: Arguments[Index]) => Arguments[Index] };

/**
 * Makes a server action that calls an operation as the viewer. The operation validates and authorizes. It gets one
 * argument for each coercion, however many the browser sent.
 */
export function asViewer<Name extends keyof Operations>(
  name: Name,
  ...coercions: Coercions<ArgumentsOf<Operations[Name]>>
) {
  return async (...given: ArgumentsOf<Operations[Name]>) => {
    function call(actor: PersonActor) {
      const operation = operations()[name] as (...all: unknown[]) => Promise<ResultOf<Name>>;
      const coerced = (coercions as ((value: unknown) => unknown)[]).map((coerce, index) => coerce(given[index]));
      return operation(actor, ...coerced);
    }
    return attempt(requirePageViewer(await requireViewer("/")).then(call));
  };
}
