import { withClaims } from "../../citations/claims.ts";
import type { Finding } from "../../citations/finding.ts";
import { recordLandings } from "../../citations/landings.ts";
import type { CodeReader } from "../../citations/reader.ts";
import { verifyFact } from "../../citations/verify.ts";
import { watchKeysOfFact } from "../../citations/watch-keys.ts";
import { type Citation, type CitedFact, isWithheld } from "../../domain/citation.ts";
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
  const claimed = { text: fact.text, citations: await withClaims(reader, fact) };
  let examination = await verifyFact(reader, claimed, head);
  let citations = head ? await recordLandings(reader, claimed, head, examination) : claimed.citations;
  if (citations.some((citation, index) => citation !== claimed.citations[index])) {
    citations = await withClaims(reader, { ...claimed, citations });
    examination = await verifyFact(reader, { ...claimed, citations }, head);
  }
  const { verdict, placements, findings, isDue = false } = examination;
  return (write: Pick<Write, "verifiedCommit">) => ({
    citations: citations.map((citation, index) => withNamesMoved(citation, findings[index])),
    placements,
    verification: verdict,
    withheld: isWithheld(verdict, fact.withheld ?? true),
    watchKeys: watchKeysOfFact(citations, examination),
    recheckDue: isDue,
    verdictDue: write.verifiedCommit !== head || verdict === "unknown",
  });
}

/** Notes where each name stands now, so that the next look for it needs no search. */
function withNamesMoved(citation: Citation, finding: Finding | null | undefined): Citation {
  if (citation.type === "text" || !finding?.anchor.claims || !finding.claims) return citation;
  return {
    ...citation,
    anchors: citation.anchors.with(finding.anchorIndex, { ...finding.anchor, claims: finding.claims }),
  };
}

export type VerdictColumns = ReturnType<Awaited<ReturnType<typeof prepareVerdict>>>;
