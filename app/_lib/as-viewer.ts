import type { PersonActor } from "@/lib/domain/access.ts";
import type { Operations } from "@/lib/operations/index.ts";
import { type Attempt, attempt } from "./attempt.ts";
import { SESSION_ENDED } from "./links.ts";
import { operations, type ResultOf } from "./runtime.ts";
import { currentViewer, requirePageViewer } from "./viewer.ts";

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
  return async (...given: ArgumentsOf<Operations[Name]>): Promise<Attempt<ResultOf<Name>>> => {
    function call(actor: PersonActor) {
      const operation = operations()[name] as (...all: unknown[]) => Promise<ResultOf<Name>>;
      const coerced = (coercions as ((value: unknown) => unknown)[]).map((coerce, index) => coerce(given[index]));
      return operation(actor, ...coerced);
    }
    const viewer = await currentViewer();
    // No redirect, which would take the form away from under the person.
    if (!viewer) return { problem: { code: "unauthenticated", message: SESSION_ENDED } };
    const outcome = await attempt(requirePageViewer(viewer).then(call), given);
    return { ...outcome, onlyRead: /^(?:get|list|preview)/.test(name) };
  };
}
