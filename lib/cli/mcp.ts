import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { localBackend } from "../client/backend.ts";
import { createMcpServer } from "../mcp/server.ts";

/** It needs no sign-in and no server to start: an agent hides a server that fails, but shows a tool's error. */
export function mcp({ readOnly = false, enableMemory }: { readOnly?: boolean; enableMemory?: boolean }): void {
  const backend = localBackend(process.cwd(), { enableMemory });
  serveStdio(() => createMcpServer(backend, { readOnly, local: true }));
}
