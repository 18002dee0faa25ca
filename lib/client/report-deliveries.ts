import { withTimeout } from "../base/timeout.ts";
import type { Delivered, UsageClient } from "../domain/usage.ts";
import type { Api } from "./api.ts";

/** An agent waits for the report, which is worth less than its time. */
const TIMEOUT_MS = 300;

/** What a recall found, before a hook leaves out what the agent has or what does not fit. */
export type Receipt = Delivered & { repository: string | undefined };

/** Tells the server what the agent was given. A memory that several recalls found counts for the first. It never throws. */
export async function reportDeliveries(
  api: Api,
  client: UsageClient,
  receipts: Receipt[],
  given = receipts.flatMap(({ facts, preferences }) => [...facts, ...preferences]),
): Promise<void> {
  const unreported = new Set(given);
  const claim = (ids: string[]) => ids.filter((id) => unreported.delete(id));
  const reports = receipts
    .map((receipt) => ({ ...receipt, client, facts: claim(receipt.facts), preferences: claim(receipt.preferences) }))
    .filter(({ facts, preferences, withheld }) => facts.length + preferences.length + withheld > 0);
  const sending = reports.map((report) => api.call("POST", "/recall/deliveries", report));
  await withTimeout(Promise.allSettled(sending), TIMEOUT_MS).catch(() => undefined);
}
