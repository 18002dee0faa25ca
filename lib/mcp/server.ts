import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { packageVersion } from "../base/package-path.ts";
import { APPROVAL_TIMEOUT_MS, approvalForm, askByRetry, decisionOf, showsForms } from "./approval.ts";
import type { MemoryBackend } from "./backend.ts";
import { instructionsFor } from "./instructions.ts";
import type { Ask } from "./tool.ts";
import { callTool, findTool, listTools, type ToolOptions } from "./tools.ts";

export const serverInfo = { name: "ibid", title: "Ibid", version: packageVersion() };

/**
 * For one connection, in any version of the protocol: `serveStdio(() => createMcpServer(backend, options))`.
 * It is the SDK's low-level server, since the high-level one would refuse arguments itself, in its own words.
 */
export function createMcpServer(backend: MemoryBackend, options: ToolOptions): Server {
  const server = new Server(serverInfo, { capabilities: { tools: {} }, instructions: instructionsFor(options) });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(options) }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const tool = findTool(params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "No such tool. See tools/list.");
    return callTool(tool, params.arguments ?? {}, { backend, ask: askerFor(server, context) }, options);
  });
  return server;
}

function askerFor(server: Server, { mcpReq: request }: ServerContext): Ask {
  const envelope = request.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY];
  if (declared) return askByRetry(declared, request.inputResponses);
  // The SDK could ask an older client too, but would fail the call where that client fails to ask.
  return async (message) => {
    if (!showsForms(server.getClientCapabilities())) return "unavailable";
    const question = { method: "elicitation/create", params: approvalForm(message) } as const;
    return request
      .send(question, { timeout: APPROVAL_TIMEOUT_MS, signal: request.signal })
      .then(decisionOf, () => (request.signal.aborted ? "declined" : "unavailable"));
  };
}
