import { recordLandings } from "../../citations/landings.ts";
import type { CodeReader } from "../../citations/reader.ts";
import { type CitedFact, verifyFact } from "../../citations/verify.ts";
import { watchKeysOfFact } from "../../citations/watch-keys.ts";
import { isWithheld } from "../../domain/citation.ts";
import type { Write } from "./write-facts.ts";

/**
 * Verifies a fact at the default branch's head, and returns its columns for the write that follows. If a push gets in
 * between, the row is marked as due, so that the verdict of an older commit is never taken for the current one.
 */
export async function prepareVerdict(
  reader: CodeReader,
  fact: CitedFact & { withheld?: boolean },
  head: string | null,
) {
  let examination = await verifyFact(reader, fact, head);
  const citations = head ? await recordLandings(reader, fact, head, examination) : fact.citations;
  const citationsChanged = citations.some((citation, index) => citation !== fact.citations[index]);
  if (citationsChanged) examination = await verifyFact(reader, { ...fact, citations }, head);
  const { verdict, placements } = examination;
  return (write: Pick<Write, "verifiedCommit">) => ({
    citations,
    placements,
    verification: verdict,
    withheld: isWithheld(verdict, fact.withheld ?? true),
    watchKeys: watchKeysOfFact(citations, placements),
    verdictDue: write.verifiedCommit !== head || verdict === "unknown",
  });
}

export type VerdictColumns = ReturnType<Awaited<ReturnType<typeof prepareVerdict>>>;
