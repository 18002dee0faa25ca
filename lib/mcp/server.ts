import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { IbidError, isIbidError } from "../base/errors.ts";
import { packageVersion } from "../base/package-path.ts";
import { APPROVAL_TIMEOUT_MS, approvalForm, askByRetry, decisionOf, showsForms } from "./approval.ts";
import type { MemoryBackend } from "./backend.ts";
import { forgetMemory } from "./forget-memory.ts";
import { instructionsFor } from "./instructions.ts";
import { notes } from "./notes.ts";
import { readMemories } from "./read-memories.ts";
import { recheckMemory } from "./recheck-memory.ts";
import { sessionStoreSql } from "./session-store-sql.ts";
import { storeMemory } from "./store-memory.ts";
import { type Ask, answer, coerce, type Decision, type Schema } from "./tool.ts";
import { voteMemory } from "./vote-memory.ts";

const serverInfo = { name: "ibid", title: "Ibid", version: packageVersion() };
const tools = [readMemories, storeMemory, recheckMemory, voteMemory, forgetMemory, notes, sessionStoreSql];

interface ToolOptions {
  readOnly: boolean;
  /** On stdio, where the repository, ref and paths come from the working tree. */
  local: boolean;
  /** Turns a failure into the error that the caller may see. By default that is its message, as suits one's own machine. */
  explain?: (thrown: unknown) => IbidError;
}

/** Asks a client of the 2025 protocols where the SDK cannot: over stateless HTTP, the answer reaches another server. */
export type AskLegacyClient = (message: string, callId: RequestId) => Promise<Decision>;

/**
 * For one connection, in any version of the protocol: `serveStdio(() => createMcpServer(backend, options))`.
 * It is the SDK's low-level server, since the high-level one would validate arguments itself, with its own error messages.
 */
export function createMcpServer(backend: MemoryBackend, options: ToolOptions, askLegacy?: AskLegacyClient): Server {
  const server = new Server(serverInfo, { capabilities: { tools: {} }, instructions: instructionsFor(options) });
  const { readOnly, local, explain = asIbidError } = options;
  server.setRequestHandler("tools/list", () => {
    const offered = tools.filter((tool) => !(readOnly && tool.writes === true) && (tool.isOffered?.(backend) ?? true));
    return { tools: offered.map((tool) => ({ name: tool.name, ...tool.describe(local, readOnly) })) };
  });
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: written = {} } }, context) => {
    const tool = tools.find((tool) => tool.name === name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "No such tool. See tools/list.");
    try {
      const args = coerce(written, tool.describe(local, false).inputSchema as Schema) as Record<string, unknown>;
      const writes = typeof tool.writes === "function" ? tool.writes(args) : tool.writes;
      if (readOnly && writes) throw new IbidError("forbidden", "This connection is read-only. Use read_memories.");
      return await tool.call(args, {
        backend,
        ask: askerFor(server, context, askLegacy),
        clientName: server.getClientVersion()?.name,
      });
    } catch (thrown) {
      return refusal(explain(thrown));
    }
  });
  return server;
}

function asIbidError(thrown: unknown): IbidError {
  if (isIbidError(thrown)) return thrown;
  return new IbidError("internal_error", thrown instanceof Error ? thrown.message : "Ibid failed to answer.");
}

/** A model reads a tool's error and can correct its call, but may never see the protocol's. */
function refusal({ code, message }: IbidError): CallToolResult {
  return { ...answer(`${code}: ${message}`), isError: true };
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
