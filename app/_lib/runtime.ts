import { redirect } from "next/navigation";
import { RUNTIME_KEY, type Runtime } from "@/lib/base/runtime.ts";
import type { Operations } from "@/lib/operations/index.ts";
import type { Setup } from "@/lib/operations/system/setup.ts";
import { leaveEmptiedPage } from "./emptied-page.ts";

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export function runtime(): Runtime<Operations, Setup> {
  const provided = Reflect.get(globalThis, RUNTIME_KEY);
  if (!provided) throw new Error("The pages run inside `ibid serve`. Start it with `npm start`.");
  return provided;
}

/** Redirects to /setup until an App is configured. Every list passes through here, so none can show an emptied page. */
export function operations(): Operations {
  return new Proxy(runtime().operations ?? redirect("/setup"), {
    get:
      (all, name) =>
      async (...given: unknown[]) => {
        const result = await Reflect.get(all, name)(...given);
        const { cursor } = Object(given.at(-1));
        if (typeof cursor === "string") await leaveEmptiedPage(cursor, result);
        return result;
      },
  });
}
