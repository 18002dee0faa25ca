import { Console } from "node:console";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { packagePath } from "../base/package-path.ts";
import { RUNTIME_KEY, type Runtime } from "../base/runtime.ts";
import type { Operations } from "../operations/index.ts";

export interface Pages {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

/** Serves the prebuilt Next.js app. Next and next-auth keep global state, so a process has one of these. */
export async function startPages(runtime: Runtime<Operations>): Promise<Pages> {
  Object.assign(globalThis, { [RUNTIME_KEY]: runtime });
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", NEXTAUTH_URL: runtime.publicUrl });
  // Next reports its progress through the console, and standard output is for results.
  globalThis.console = new Console(process.stderr);
  const next: typeof import("next").default = createRequire(import.meta.url)("next");
  const app = next({ dev: false, dir: packagePath(), quiet: true });
  await app.prepare();
  return { handle: app.getRequestHandler(), close: () => app.close() };
}
