import { createApi } from "../client/api.ts";
import { findPlace } from "../client/place.ts";
import { answerRecheck, listRechecks } from "../client/recheck.ts";
import { readConnection } from "../client/settings.ts";
import { requireMemoryOn } from "../client/switch.ts";
import { reportAnswer } from "../domain/memory.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { recheckRequest } from "../domain/requests.ts";
import { type MemoryOptions, printResult } from "./output.ts";

interface RecheckOptions extends MemoryOptions {
  ref?: string;
  limit: number;
  cite?: string[];
  fact?: string;
}

export async function recheck(
  id: string | undefined,
  answer: string | undefined,
  options: RecheckOptions,
): Promise<void> {
  requireMemoryOn();
  const { repo: repository, ref, cite: citations, fact } = options;
  const api = createApi(readConnection());
  const place = await findPlace(process.cwd());
  if (id && answer) {
    const request = parseRequest(recheckRequest, { answer, ref, citations, fact });
    const memory = await answerRecheck(api, place, id, request, repository);
    return printResult(options, memory, [reportAnswer(memory)]);
  }

  const due = await listRechecks(api, place, { repository, ref }, options.limit);
  const at = ref ? ` --ref ${due.commit}` : "";
  const advice = [
    `Answer with \`ibid recheck ID holds${at}\`, adding --cite PATH:LINES if the code moved or is gone,`,
    `or with \`ibid recheck ID wrong${at}\`, adding --fact "…" to correct it.`,
  ];
  const packets = due.items.map(({ memory, packet }) => `Id: ${memory.id}\n${packet}\n`);
  printResult(options, due, packets.length > 0 ? [...packets, ...advice] : ["No fact is due for a re-check."]);
}
