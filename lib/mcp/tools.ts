import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { IbidError, isIbidError } from "../base/errors.ts";
import { forgetMemory } from "./forget-memory.ts";
import { notes } from "./notes.ts";
import { readMemories } from "./read-memories.ts";
import { sessionStoreSql } from "./session-store-sql.ts";
import { storeMemory } from "./store-memory.ts";
import type { Caller, MemoryTool, ToolResult } from "./tool.ts";
import { voteMemory } from "./vote-memory.ts";

export interface ToolOptions {
  readOnly: boolean;
  /** On stdio, where the repository, ref and paths come from the working tree. */
  local: boolean;
  /** Turns a failure into the error that the caller may see. By default that is its message, as suits one's own machine. */
  explain?: (thrown: unknown) => IbidError;
}

const tools: MemoryTool[] = [readMemories, storeMemory, voteMemory, forgetMemory, notes, sessionStoreSql];

export function listTools({ readOnly, local }: ToolOptions): Tool[] {
  return tools
    .filter((tool) => !(readOnly && tool.writes === true) && (local || !tool.localOnly))
    .map((tool) => ({ name: tool.name, ...tool.describe(local, readOnly) }));
}

export function findTool(name: unknown): MemoryTool | undefined {
  return tools.find((tool) => tool.name === name);
}

/** Never throws: a model reads a tool's error and can correct its call, but may never see the protocol's. */
export async function callTool(
  tool: MemoryTool,
  args: Record<string, unknown>,
  caller: Caller,
  { readOnly, explain = plainly }: ToolOptions,
): Promise<ToolResult> {
  try {
    const writes = typeof tool.writes === "function" ? tool.writes(args) : tool.writes;
    if (readOnly && writes) throw new IbidError("forbidden", "This connection is read-only. Use read_memories.");
    return await tool.call(args, caller);
  } catch (thrown) {
    return refusal(explain(thrown));
  }
}

function plainly(thrown: unknown): IbidError {
  if (isIbidError(thrown)) return thrown;
  return new IbidError("internal_error", thrown instanceof Error ? thrown.message : "Ibid failed to answer.");
}

function refusal({ code, message: detail, blockedBy }: IbidError): CallToolResult {
  return {
    isError: true,
    content: [{ type: "text", text: `${code}: ${detail}` }],
    structuredContent: { code, detail, ...(blockedBy && { blockedBy }) },
  };
}
