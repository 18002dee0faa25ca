import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { createMcpHandler, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { Handler } from "hono";
import { IbidError } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import type { Relay } from "../../db/relay.ts";
import type { Actor } from "../../domain/access.ts";
import { limits } from "../../domain/limits.ts";
import { askByRetry } from "../../mcp/approval.ts";
import { createMcpServer } from "../../mcp/server.ts";
import type { Ask } from "../../mcp/tool.ts";
import { callTool, type ToolOptions } from "../../mcp/tools.ts";
import type { Operations } from "../../operations/index.ts";
import { type Admit, type Admitted, bearerToken } from "../api/admission.ts";
import { parseJson, readBody } from "../api/body.ts";
import { explainFailure } from "../api/problem.ts";
import { backendFor } from "./backend.ts";
import { createOpenQuestions, sessionFor } from "./open-questions.ts";
import { asPlainCall, type PlainCall, replyTo } from "./plain-call.ts";
import { sendAnswer } from "./reply.ts";

export interface EndpointParts {
  operations: Operations;
  admit: Admit;
  countRequest(tokenId: string): void;
  publicUrl: string;
  relay: Relay;
  log: Log;
}

/** MCP over Streamable HTTP. Every request stands alone, and is authenticated anew. */
export function mcpEndpoint(parts: EndpointParts): Handler<{ Bindings: HttpBindings }> {
  const { operations, admit, countRequest, log } = parts;
  const ownOrigin = new URL(parts.publicUrl).origin;
  const questions = createOpenQuestions(parts.relay);
  const optionsFor = ({ readOnly }: Actor): ToolOptions => ({
    readOnly,
    local: false,
    explain: (thrown) => explainFailure(thrown, log, "a tool call failed"),
  });

  const sdk = createMcpHandler(
    ({ authInfo }) => {
      const actor = authInfo?.extra?.actor as Actor;
      return createMcpServer(backendFor(operations, { actor }), optionsFor(actor));
    },
    // Nothing here changes that a client could listen for, and an open stream would outlive its token.
    { maxSubscriptions: 0 },
  );

  function askerFor({ id, capabilities }: PlainCall, admitted: Admitted, { incoming, outgoing }: HttpBindings): Ask {
    if (capabilities) return askByRetry(capabilities);
    return async (message) => {
      const session = incoming.headers["mcp-session-id"]?.toString();
      if (!session) return "unavailable";
      const decision = await questions.ask({ tokenId: admitted.tokenId, session }, id, outgoing, message);
      if (decision === "declined") return decision;
      // During the wait the token may have been revoked, or its person's settings changed.
      admitted.actor = (await operations.authenticate(bearerToken(incoming.headers.authorization))).actor;
      return decision;
    };
  }

  return async ({ env, req }) => {
    const { headers, method } = env.incoming;
    if (headers.origin !== undefined && headers.origin !== ownOrigin) {
      throw new IbidError("forbidden", "Pages of other origins may not call /mcp. Send no Origin header.");
    }
    bearerToken(headers.authorization);
    // The call is read before its token is checked, so that one query serves for the token and the repository.
    const { message, malformed } =
      method === "POST" ? parseMessage(await readBody(env.incoming, limits.apiBodyBytes)) : {};
    const call = asPlainCall(message, headers);
    const admitted = await admit(headers.authorization, call?.args.repository);
    const { actor, tokenId } = admitted;
    if (method !== "POST") return new Response(null, { status: 405, headers: { allow: "POST" } });
    if (malformed) {
      const error = { code: ProtocolErrorCode.ParseError, message: malformed };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 400 });
    }

    if (call) {
      const caller = { backend: backendFor(operations, admitted), ask: askerFor(call, admitted, env) };
      sendAnswer(env.outgoing, replyTo(call, await callTool(call.tool, call.args, caller, optionsFor(actor))));
      return RESPONSE_ALREADY_SENT;
    }

    // A batch, which the oldest protocols allow, is no way around the limit.
    if (Array.isArray(message)) for (const _ of message.slice(1)) countRequest(tokenId);
    await questions.hear({ tokenId, session: headers["mcp-session-id"]?.toString() ?? "" }, message);
    const authInfo = { token: "", clientId: tokenId, scopes: [], extra: { actor } };
    const request = new Request(ownOrigin, { method, headers: req.raw.headers });
    const response = await sdk.fetch(request, { authInfo, parsedBody: message });
    const session = sessionFor(message);
    if (session && response.ok) response.headers.set("mcp-session-id", session);
    return response;
  };
}

function parseMessage(body: Buffer): { message?: unknown; malformed?: string } {
  try {
    return { message: parseJson(body) };
  } catch (refusal) {
    return { malformed: (refusal as Error).message };
  }
}
