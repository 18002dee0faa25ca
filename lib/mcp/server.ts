import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { packageVersion } from "../base/package-path.ts";
import { APPROVAL_TIMEOUT_MS, approvalForm, askByRetry, decisionOf, showsForms } from "./approval.ts";
import type { MemoryBackend } from "./backend.ts";
import { instructionsFor } from "./instructions.ts";
import type { Ask, Decision } from "./tool.ts";
import { callTool, findTool, listTools, type ToolOptions } from "./tools.ts";

const serverInfo = { name: "ibid", title: "Ibid", version: packageVersion() };

/** Asks a client of the 2025 protocols where the SDK cannot: over stateless HTTP, the answer reaches another server. */
export type AskLegacyClient = (message: string, callId: RequestId) => Promise<Decision>;

/**
 * For one connection, in any version of the protocol: `serveStdio(() => createMcpServer(backend, options))`.
 * It is the SDK's low-level server, since the high-level one would validate arguments itself, with its own error messages.
 */
export function createMcpServer(backend: MemoryBackend, options: ToolOptions, askLegacy?: AskLegacyClient): Server {
  const server = new Server(serverInfo, { capabilities: { tools: {} }, instructions: instructionsFor(options) });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(options) }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const tool = findTool(params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "No such tool. See tools/list.");
    return callTool(tool, params.arguments ?? {}, { backend, ask: askerFor(server, context, askLegacy) }, options);
  });
  return server;
}

function askerFor(server: Server, { mcpReq: request }: ServerContext, askLegacy?: AskLegacyClient): Ask {
  const envelope = request.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY];
  if (declared) return askByRetry(declared, request.inputResponses);
  if (askLegacy) return (message) => askLegacy(message, request.id);
  // The SDK could ask an older client too, but would fail the call where that client fails to ask.
  return async (message) => {
    if (!showsForms(server.getClientCapabilities())) return "unavailable";
    const question = { method: "elicitation/create", params: approvalForm(message) } as const;
    return request
      .send(question, { timeout: APPROVAL_TIMEOUT_MS, signal: request.signal })
      .then(decisionOf, () => (request.signal.aborted ? "declined" : "unavailable"));
  };
}
