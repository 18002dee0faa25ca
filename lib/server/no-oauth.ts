import { IbidError } from "../base/errors.ts";
import { HOW_TO_AUTHENTICATE } from "./api/admission.ts";
import { problemOf } from "./api/problem.ts";

/** Where an MCP client looks for an OAuth server after a 401, and the endpoints that it then guesses. */
export const oauthPaths =
  /^(?:\/mcp)?\/\.well-known\/(?:oauth-|openid-configuration)|^\/(?:register|authorize|token)\/?(?:$|\?)/;

/** It has the fields of an OAuth error too, since those are what such a client shows. */
export function noOAuthResponse(): Response {
  const problem = problemOf(new IbidError("not_found", `Ibid has no OAuth server. ${HOW_TO_AUTHENTICATE}`));
  return Response.json({ ...problem, error: "invalid_request", error_description: problem.detail }, { status: 404 });
}
