import type { Context } from "./context.ts";
import * as operations from "./user-operations.ts";

type Bound<Operation> = Operation extends (context: Context, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

export type Operations = { [Name in keyof typeof operations]: Bound<(typeof operations)[Name]> };

export function bindOperations(context: Context): Operations {
  const entries = Object.entries(operations as Record<string, (context: Context, ...rest: never[]) => unknown>);
  return Object.fromEntries(entries.map(([name, operation]) => [name, operation.bind(null, context)])) as Operations;
}
