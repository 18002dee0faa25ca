import type { ErrorCode } from "../../base/errors.ts";
import type { MemoryState } from "../../domain/memory.ts";
import type { Format } from "../../formats/record.ts";

export interface RecordResult {
  line: number;
  externalId?: string;
  outcome: "created" | "reinforced" | "skipped" | "failed";
  /** The memory that it became, that it repeats or that it was edited into. A dry run creates none. */
  id?: string;
  /** "owner/name", or null for a preference. */
  repository?: string | null;
  /** The repository that the record names, if it went `into` another. */
  from?: string;
  state?: MemoryState;
  /** Why a record was skipped. Absent for a part of the file that is no record. */
  cause?: "stored" | "edited" | "rejected";
  /** Absent for a failed record, which may hold a secret. */
  fact?: string;
  code?: ErrorCode;
  /** Why it failed, was skipped or waits for approval. */
  detail?: string;
}

export type ImportCounts = Record<RecordResult["outcome"], number>;

export interface ImportSummary extends ImportCounts {
  /** How many of the created ones wait for approval. */
  suggested: number;
  /** The file has schema errors, so none of it was submitted. */
  rejected: boolean;
}

/** One line of an import's answer. An answer that lacks `done` was cut short. */
export type ImportEvent =
  | {
      type: "start";
      format: Format;
      formatName: string;
      encoding: string;
      total: number;
      dryRun: boolean;
      into?: string;
    }
  | ({ type: "record" } & RecordResult)
  | { type: "progress"; done: number; total: number }
  | ({ type: "done" } & ImportSummary);
