import type { CallToolResult, InputRequiredResult, Tool } from "@modelcontextprotocol/server";
import type { MemoryBackend } from "./backend.ts";

export type Decision = "accepted" | "declined" | "unavailable";

/** Asks the person for approval. A result instead of a decision goes to the client, which asks and calls again. */
export type Ask = (message: string) => Promise<Decision | InputRequiredResult>;

type ToolResult = CallToolResult | InputRequiredResult;

export interface MemoryTool {
  name: string;
  /** Not offered where the caller is read-only. A function tells which calls write, and only those are refused there. */
  writes: boolean | ((args: Record<string, unknown>) => boolean);
  /** Offered on stdio only. */
  localOnly?: true;
  /** Its schema only guides the model. The operations validate, so that limits and the guard answer as on the API. */
  describe(local: boolean, readOnly: boolean): Omit<Tool, "name">;
  call(args: Record<string, unknown>, caller: { backend: MemoryBackend; ask: Ask }): Promise<ToolResult>;
}

export function answer(text: string, json: object): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: json as Record<string, unknown> };
}

// Plain types only: several models' function calling rejects unions.
export const text = (description: string) => ({ type: "string", description });
export const texts = (description: string) => ({ type: "array", items: { type: "string" }, description });
export const choice = (values: string[], description: string) => ({ type: "string", enum: values, description });

export const repositoryArgument = (local: boolean, otherwise: string) =>
  text(local ? "owner/name. Leave out: it is found from the working tree." : `owner/name on GitHub. ${otherwise}`);
