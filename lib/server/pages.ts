import { Console } from "node:console";
import { randomBytes } from "node:crypto";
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
export async function startPages(runtime: Runtime<Operations>, ownUrl: string): Promise<Pages> {
  Object.assign(globalThis, { [RUNTIME_KEY]: runtime });
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", NEXTAUTH_URL: runtime.publicUrl });
  // Next follows a server action's redirect itself, with the viewer's cookies, and would otherwise send them to port 3000.
  process.env.__NEXT_PRIVATE_ORIGIN = ownUrl;
  // Next reports its progress through the console, and standard output is for results.
  globalThis.console = new Console(process.stderr);
  const next: typeof import("next").default = createRequire(import.meta.url)("next");
  const app = next({ dev: false, dir: packagePath(), quiet: true });
  await app.prepare();
  const answer = app.getRequestHandler();
  return {
    handle(request, response) {
      const policy = contentSecurityPolicy(randomBytes(16).toString("base64"), runtime.githubUrl);
      // Next takes the nonce for its scripts from the request's header.
      request.headers["content-security-policy"] = policy;
      response.setHeader("content-security-policy", policy);
      return answer(request, response);
    },
    close: () => app.close(),
  };
}

/** Nothing loads from another host. Style attributes are allowed, for the widths of bars and the colours of code. */
function contentSecurityPolicy(nonce: string, githubUrl: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    `style-src 'self' 'nonce-${nonce}'`,
    "style-src-attr 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    `form-action 'self' ${new URL(githubUrl).origin}`,
  ].join("; ");
}
