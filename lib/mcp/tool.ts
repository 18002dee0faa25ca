import type { CallToolResult, InputRequiredResult, Tool } from "@modelcontextprotocol/server";
import { orUndefined } from "../base/or-undefined.ts";
import type { MemoryBackend } from "./backend.ts";

export type Decision = "accepted" | "declined" | "unavailable";

/** Asks the person for approval. A result instead of a decision goes to the client, which asks and calls again. */
export type Ask = (message: string) => Promise<Decision | InputRequiredResult>;

type ToolResult = CallToolResult | InputRequiredResult;

interface Caller {
  backend: MemoryBackend;
  ask: Ask;
  /** As the MCP client gives it, such as `codex-mcp-client`. */
  clientName?: string;
}

export interface MemoryTool {
  name: string;
  /** Not offered where the caller is read-only. A function tells which calls write, and only those are refused there. */
  writes: boolean | ((args: Record<string, unknown>) => boolean);
  /** By default it always is. */
  isOffered?(backend: MemoryBackend): boolean;
  /** Its schema only guides the model. The operations validate, so that limits and the guard answer as on the API. */
  describe(local: boolean, readOnly: boolean): Omit<Tool, "name">;
  call(args: Record<string, unknown>, caller: Caller): Promise<ToolResult>;
}

/** Text only: given `structuredContent` too, clients show the model that instead, or both. */
export function answer(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

export interface Schema {
  type?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
}

/** Models often send a list, an object or a number as a string. What cannot be converted is left for validation. */
export function coerce(value: unknown, { type, items = {}, properties = {} }: Schema): unknown {
  if (typeof value === "string" && type && type !== "string") {
    const parsed = orUndefined(() => JSON.parse(value));
    if (type === "array") return coerce(Array.isArray(parsed) ? parsed : value.trim() ? [value] : [], { type, items });
    return typeof parsed === (type === "integer" ? "number" : type) ? parsed : value;
  }
  if (Array.isArray(value)) return value.map((item) => (items.type ? coerce(item, items) : item));
  if (type !== "object" || typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, coerce(field, properties[name] ?? {})]),
  );
}

// Plain types only: several models' function calling rejects unions.
export const text = (description: string) => ({ type: "string", description });
export const texts = (description: string) => ({ type: "array", items: { type: "string" }, description });
export const choice = (values: string[], description: string) => ({ type: "string", enum: values, description });

export const repositoryArgument = (local: boolean, otherwise: string) =>
  text(local ? "owner/name. Leave out: it is found from the working tree." : `owner/name on GitHub. ${otherwise}`);
