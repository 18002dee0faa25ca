import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { localBackend } from "../client/backend.ts";
import { createMcpServer } from "../mcp/server.ts";

/** Starts without a sign-in or a server: agents hide an MCP server that fails to start, but show a tool's error. */
export function mcp({ readOnly = false, enableMemory }: { readOnly?: boolean; enableMemory?: boolean }): void {
  const backend = localBackend(process.cwd(), { enableMemory });
  serveStdio(() => createMcpServer(backend, { readOnly, local: true }));
}
