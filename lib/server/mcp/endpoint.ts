import type { HttpBindings } from "@hono/node-server";
import {
  createMcpHandler,
  isLegacyRequest,
  ProtocolErrorCode,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Handler } from "hono";
import { IbidError } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import type { Relay } from "../../db/relay.ts";
import { limits } from "../../domain/limits.ts";
import { type AskLegacyClient, createMcpServer } from "../../mcp/server.ts";
import type { Operations } from "../../operations/index.ts";
import { type Admit, type Admitted, bearerToken } from "../api/admission.ts";
import { parseJson, readBody } from "../api/body.ts";
import { explainFailure } from "../api/problem.ts";
import { backendFor } from "./backend.ts";
import { createOpenQuestions, sessionFor } from "./open-questions.ts";

export interface EndpointParts {
  operations: Operations;
  admit: Admit;
  countRequest(tokenId: string): void;
  publicUrl: string;
  relay: Relay;
  log: Log;
}

/** MCP over Streamable HTTP. It is stateless: every request is authenticated, and gets its own server. */
export function mcpEndpoint(parts: EndpointParts): Handler<{ Bindings: HttpBindings }> {
  const { operations, admit, countRequest, log } = parts;
  const ownOrigin = new URL(parts.publicUrl).origin;
  const questions = createOpenQuestions(parts.relay);

  // Nothing here changes that a client could listen for, and an open stream would outlive its token.
  const modern = createMcpHandler(({ authInfo }) => authInfo?.extra?.server as Server, { maxSubscriptions: 0 });

  function serverFor(admitted: Admitted, askLegacyClient?: AskLegacyClient): Server {
    const explain = (thrown: unknown) => explainFailure(thrown, log, "a tool call failed");
    const options = { readOnly: admitted.actor.readOnly, local: false, explain };
    return createMcpServer(backendFor(operations, admitted), options, askLegacyClient);
  }

  /** Serves a client of the 2025 protocols. Only one with a session can be asked for approval, and so gets a stream. */
  async function serveLegacy(request: Request, message: unknown, admitted: Admitted, { outgoing }: HttpBindings) {
    const asker = { tokenId: admitted.tokenId, session: request.headers.get("mcp-session-id") ?? "" };
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !asker.session });
    const server = serverFor(admitted, async (question, id) => {
      if (!asker.session) return "unavailable";
      const decision = await questions.ask(asker, { id, transport, response: outgoing }, question);
      if (decision === "declined") return decision;
      // During the wait the token may have been revoked, or its person's settings changed.
      admitted.actor = (await operations.authenticate(bearerToken(request.headers.get("authorization") ?? ""))).actor;
      return decision;
    });
    await questions.receive(asker, message);
    await server.connect(transport);
    const response = await transport.handleRequest(request, { parsedBody: message });
    const session = sessionFor(message);
    if (session && response.ok) response.headers.set("mcp-session-id", session);
    return response;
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
    const admitted = await admit(headers.authorization, (message as ToolCall | null)?.params?.arguments?.repository);
    if (method !== "POST") return new Response(null, { status: 405, headers: { allow: "POST" } });
    if (malformed) {
      const error = { code: ProtocolErrorCode.ParseError, message: malformed };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 400 });
    }

    // Each call of a batch, which the oldest protocols allow, counts against the rate limit.
    if (Array.isArray(message)) for (const _ of message.slice(1)) countRequest(admitted.tokenId);
    const request = new Request(ownOrigin, { method, headers: req.raw.headers });
    if (await isLegacyRequest(request, message)) return serveLegacy(request, message, admitted, env);
    const authInfo = { token: "", clientId: admitted.tokenId, scopes: [], extra: { server: serverFor(admitted) } };
    return modern.fetch(request, { authInfo, parsedBody: message });
  };
}

type ToolCall = { params?: { arguments?: { repository?: unknown } } };

function parseMessage(body: Buffer): { message?: unknown; malformed?: string } {
  try {
    return { message: parseJson(body) };
  } catch (refusal) {
    return { malformed: (refusal as Error).message };
  }
}
