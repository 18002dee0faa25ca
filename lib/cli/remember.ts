import { createApi } from "../client/api.ts";
import { findPlace } from "../client/place.ts";
import { readConnection } from "../client/settings.ts";
import { type LocalStoreAnswer, storeFact, storePreference } from "../client/store.ts";
import { requireMemoryOn } from "../client/switch.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { storeRequest } from "../domain/requests.ts";
import { describeMemory } from "./describe-memory.ts";
import { type MemoryOptions, printResult } from "./output.ts";

interface RememberOptions extends MemoryOptions {
  cite?: string[];
  me?: boolean;
  subject?: string;
  reason?: string;
  path?: string[];
  replaces?: string[];
}

export async function remember(fact: string, options: RememberOptions): Promise<void> {
  requireMemoryOn();
  const { cite, subject, reason, path: paths, replaces } = options;
  const citations = cite ?? [{ type: "text", text: `User input: "${fact}"` }];
  const fields = { fact, citations, subject, reason, paths, replaces, source: { agent: "cli" } };
  const store = options.me ? storePreference : storeFact;
  const place = await findPlace(process.cwd());
  const answer = await store(createApi(readConnection()), place, options.repo, parseRequest(storeRequest, fields));
  printResult(options, answer, describeAnswer(answer));
}

function describeAnswer({ outcome, memory, similar, note, warning }: LocalStoreAnswer): string[] {
  const lines = [outcome === "created" ? "Stored:" : "Already known, and now reinforced:", describeMemory(memory)];
  if (memory.state !== "active")
    lines.push(`It is not recalled while it is ${memory.state}. Review it at ${memory.url}`);
  else if (note) lines.push(note);
  if (warning) lines.push(warning);
  if (similar.length === 0) return lines;
  return [
    ...lines,
    "\nSimilar. To replace one, run this again with --replaces ID:",
    ...similar.map((other) => describeMemory(other, other.relation)),
  ];
}
