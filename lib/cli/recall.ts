import { createApi } from "../client/api.ts";
import { findPlace } from "../client/place.ts";
import { recall } from "../client/recall.ts";
import { reportDeliveries } from "../client/report-deliveries.ts";
import { readConnection } from "../client/settings.ts";
import { requireMemoryOn } from "../client/switch.ts";
import { describeMemory } from "./describe-memory.ts";
import { type MemoryOptions, printNotice, printResult } from "./output.ts";

interface RecallOptions extends MemoryOptions {
  path?: string[];
  ref?: string;
  limit?: number;
  maxChars?: number;
}

export async function printRecall(task: string[], options: RecallOptions): Promise<void> {
  requireMemoryOn();
  const { repo: repository, path: paths, ref, limit, maxChars } = options;
  const request = { repository, query: task.join(" ") || undefined, paths, ref, limit, maxChars };
  const api = createApi(readConnection());
  const { receipt, ...recalled } = await recall(api, await findPlace(process.cwd()), request);
  const lines = [...recalled.preferences, ...recalled.facts].map((memory) => describeMemory(memory));
  printResult(options, recalled, lines);
  await reportDeliveries(api, "cli", [receipt]);
  if (options.output === "json") return;
  const { facts, preferences } = recalled.status;
  if (facts.detail) printNotice(facts.detail);
  if (preferences.needsBillingEntity && !facts.needsBillingEntity) printNotice(`${preferences.detail}`);
  if (recalled.omitted > 0) printNotice(`${recalled.omitted} more left out. Raise --limit or --max-chars.`);
  else if (lines.length === 0) printNotice("No memories apply.");
}
