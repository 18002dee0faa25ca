import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { replaceFile } from "../json-file.ts";
import type { Delivery } from "../webhooks.ts";

/** One attempt to deliver a webhook. */
export interface Attempt {
  number: number;
  guid: string;
  event: string;
  at: number;
  durationMs: number;
  status: number | null;
  redelivery: boolean;
  action: string | null;
  installationId: number | null;
  repositoryId: number | null;
}

const KEPT_MS = 3 * 24 * 3_600_000;

const isKept = ({ at }: Attempt) => at > Date.now() - KEPT_MS;

function parse(json: string) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const lineOf = (entry: object) => `${JSON.stringify(entry)}\n`;

/** Three days of attempts, in an append-only JSON Lines file. */
export function openDeliveryHistory(file: string) {
  // A kill may have cut the last line short.
  const saved = existsSync(file) ? readFileSync(file, "utf8").split("\n").map(parse) : [];
  const entries: { attempt: Attempt; body: string }[] = saved.filter((entry) => entry && isKept(entry.attempt));
  replaceFile(file, entries.map(lineOf).join(""));
  const guids = new Set(entries.map(({ attempt }) => attempt.guid));
  // Starts from the clock, so that no number is reused after the history has emptied.
  let lastNumber = entries.at(-1)?.attempt.number ?? Date.now();

  return {
    record({ id: guid, event, body, status }: Delivery, durationMs: number): void {
      const payload = parse(body);
      const attempt = {
        number: ++lastNumber,
        guid,
        event,
        at: Date.now(),
        durationMs,
        status,
        redelivery: guids.has(guid),
        action: payload?.action ?? null,
        installationId: payload?.installation?.id ?? null,
        repositoryId: payload?.repository?.id ?? null,
      };
      guids.add(guid);
      entries.push({ attempt, body });
      appendFileSync(file, lineOf({ attempt, body }));
    },

    /** Newest first. */
    before(number: number, count: number): Attempt[] {
      const end = entries.findLastIndex(({ attempt }) => attempt.number < number) + 1;
      const attempts = entries.slice(Math.max(0, end - count), end).map(({ attempt }) => attempt);
      return attempts.filter(isKept).reverse();
    },

    deliveryOf(number: number): Delivery | undefined {
      const entry = entries.findLast(({ attempt }) => attempt.number === number && isKept(attempt));
      return entry && { id: entry.attempt.guid, event: entry.attempt.event, body: entry.body, status: null };
    },
  };
}
