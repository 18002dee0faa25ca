import type { IncomingHttpHeaders } from "node:http";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  classifyInboundRequest,
  isJsonContentType,
  type RequestId,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { serverInfo } from "../../mcp/server.ts";
import type { MemoryTool, ToolResult } from "../../mcp/tool.ts";
import { findTool } from "../../mcp/tools.ts";

// For each request the SDK builds a server, a transport and web streams, which costs more than a recall does. So a
// well-formed tool call is answered without them. All else, every malformed request included, is left to the SDK.

const MODERN_VERSION = "2026-07-28";

const fields = z.record(z.string(), z.unknown());

const toolCall = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.literal("tools/call"),
  params: z.strictObject({ name: z.string(), arguments: fields.default({}), _meta: fields.optional() }),
});

export interface PlainCall {
  id: RequestId;
  tool: MemoryTool;
  args: Record<string, unknown>;
  /** Sent with every call since the protocol of 2026; null for an older client. */
  capabilities: ClientCapabilities | null;
}

export function asPlainCall(message: unknown, headers: IncomingHttpHeaders): PlainCall | null {
  const { data } = toolCall.safeParse(message);
  const tool = findTool(data?.params.name);
  if (!data || !tool || !isJsonContentType(headers["content-type"] ?? null)) return null;
  const version = headers["mcp-protocol-version"]?.toString();
  const { kind } = classifyInboundRequest({ httpMethod: "POST", protocolVersionHeader: version, body: message });
  const call = { id: data.id, tool, args: data.params.arguments };
  if (kind === "legacy" && (!version || SUPPORTED_PROTOCOL_VERSIONS.includes(version))) {
    return { ...call, capabilities: null };
  }
  const headersAgree = headers["mcp-method"] === data.method && headers["mcp-name"] === tool.name;
  if (kind !== "modern" || version !== MODERN_VERSION || !headersAgree) return null;
  return { ...call, capabilities: data.params._meta?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities };
}

export function replyTo({ id, capabilities }: PlainCall, result: ToolResult) {
  const stamps = capabilities && { resultType: "complete", _meta: { [SERVER_INFO_META_KEY]: serverInfo } };
  return { jsonrpc: "2.0", id, result: { ...stamps, ...result } };
}
