import { createApi } from "../client/api.ts";
import { readConnection } from "../client/settings.ts";
import { tellRestored } from "../domain/memory.ts";
import { type MemoryOptions, printResult } from "./output.ts";

const reports = {
  deleted: "Deleted, with any earlier wordings that other branches were getting.",
  downvoted: "Someone else stored it, so it was downvoted and not deleted. Writers can delete it on its page.",
};

/** It works while memory is off: people can always take back what they stored. */
export async function forget(id: string, options: MemoryOptions): Promise<void> {
  const api = createApi(readConnection());
  const answer = await api.call<{ outcome: keyof typeof reports; restored?: string[] }>(
    "POST",
    `/memories/${id}/forget`,
  );
  printResult(options, answer, [reports[answer.outcome] + tellRestored(answer.restored)]);
}
