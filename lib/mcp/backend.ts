import type { QueryResult } from "../domain/history.ts";
import type { Approval, MemoryView, StoreAnswer } from "../domain/memory.ts";
import type { Recollection } from "../domain/recall.ts";
import type { Contradiction } from "../domain/recall-text.ts";

export type Scope = MemoryView["scope"];

/**
 * What the tools call: over HTTP the operations, and on stdio the API and the working tree.
 * Arguments come as the model wrote them, and a refusal is thrown as an `IbidError`.
 */
export interface MemoryBackend {
  /** A tool may recall again with less room, so it calls `countDeliveries` on the answer that it gives. */
  recall(args: Record<string, unknown>, clientName?: string): Promise<Recollection & { countDeliveries(): unknown }>;
  /** The facts that the working tree's changes have made stale. Only on the person's own machine. */
  contradictions?(args: Record<string, unknown>): Promise<Contradiction[]>;
  /** `request` has neither `scope` nor `repository`. For a preference, `repository` is where the person said it. */
  store(scope: Scope, repository: string | undefined, request: Record<string, unknown>): Promise<StoreAnswer>;
  recheck(id: string, request: Record<string, unknown>): Promise<MemoryView>;
  vote(args: unknown): Promise<unknown>;
  forget(id: string): Promise<{ outcome: "deleted" | "downvoted"; restored?: string[] }>;
  /** It is asked before every store, so it must be cheap. */
  approval(): Promise<Approval>;
  /** `ref` is the one that the store named, if it named one. */
  confirm(memory: MemoryView, ref?: string): Promise<MemoryView>;
  note(args: Record<string, unknown>): Promise<{ text: string }>;
  /** Only on the person's own machine. */
  hasHistory?(): boolean;
  queryHistory?(query: string): Promise<QueryResult>;
}
