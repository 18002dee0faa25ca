import { redirect } from "next/navigation";
import { RUNTIME_KEY, type Runtime } from "@/lib/base/runtime.ts";
import type { Operations } from "@/lib/operations/index.ts";
import type { Setup } from "@/lib/operations/system/setup.ts";

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export function runtime(): Runtime<Operations, Setup> {
  const provided = Reflect.get(globalThis, RUNTIME_KEY);
  if (!provided) throw new Error("The pages run inside `ibid serve`. Start it with `npm start`.");
  return provided;
}

/** Redirects to /setup until an App is configured. */
export function operations(): Operations {
  return runtime().operations ?? redirect("/setup");
}
