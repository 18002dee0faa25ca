import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  writeFileSync,
} from "node:fs";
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

/** Three days of attempts, in an append-only JSON Lines file. Bodies are kept only on disk. */
export function openDeliveryHistory(file: string) {
  const attempts: (Attempt & { offset: number; bytes: number })[] = [];
  const guids = new Set<string>();
  let size = 0;

  /** Returns the line to write. */
  function add(attempt: Attempt, body: string): string {
    const line = `${JSON.stringify({ attempt, body })}\n`;
    const bytes = Buffer.byteLength(line);
    attempts.push({ ...attempt, offset: size, bytes });
    guids.add(attempt.guid);
    size += bytes;
    return line;
  }

  // A kill may have cut the last line short.
  const saved = existsSync(file) ? readFileSync(file, "utf8").split("\n").map(parse) : [];
  const lines = saved.flatMap((entry) => (entry && isKept(entry.attempt) ? add(entry.attempt, entry.body) : []));
  writeFileSync(`${file}.new`, lines.join(""), { mode: 0o600 });
  renameSync(`${file}.new`, file);
  // Starts from the clock, so that no number is reused after the history has emptied.
  let lastNumber = attempts.at(-1)?.number ?? Date.now();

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
      appendFileSync(file, add(attempt, body));
    },

    /** Newest first. */
    before(number: number, count: number): Attempt[] {
      const end = attempts.findLastIndex((attempt) => attempt.number < number) + 1;
      return attempts
        .slice(Math.max(0, end - count), end)
        .filter(isKept)
        .reverse();
    },

    deliveryOf(number: number): Delivery | undefined {
      const attempt = attempts.findLast((candidate) => candidate.number === number);
      if (!attempt || !isKept(attempt)) return undefined;
      const line = Buffer.alloc(attempt.bytes);
      const descriptor = openSync(file, "r");
      readSync(descriptor, line, { position: attempt.offset });
      closeSync(descriptor);
      return { id: attempt.guid, event: attempt.event, body: JSON.parse(`${line}`).body, status: null };
    },
  };
}
