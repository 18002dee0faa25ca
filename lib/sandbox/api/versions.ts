import type { Context, MiddlewareHandler } from "hono";
import { HttpError } from "../http-error.ts";
import { answerError } from "./context.ts";

const OLDER = "2022-11-28";
const NEWER = "2026-03-10";

/** A request that names no version gets the newer one, as it will on GitHub once the older one is retired. */
function versionOf(c: Context): string {
  return c.req.header("x-github-api-version") ?? NEWER;
}

export const requireKnownVersion: MiddlewareHandler = async (c, next) => {
  const version = versionOf(c);
  if (version === OLDER || version === NEWER) return next();
  return answerError(new HttpError(400, `The API version "${version}" is not supported`), c);
};

/** Of all that the newer version changes, the sandbox models the one change that Ibid would notice. */
export function pullInVersion<Pull extends { merge_commit_sha: string | null }>(c: Context, pull: Pull) {
  return versionOf(c) === OLDER ? pull : { ...pull, merge_commit_sha: undefined };
}
