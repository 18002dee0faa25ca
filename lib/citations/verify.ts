import { type Answer, type CitedFact, isCodeCitation, isUnchanged, type Verification } from "../domain/citation.ts";
import type { Doubt } from "./doubts.ts";
import { hasLanded } from "./find-code.ts";
import { examineCitation, type Finding, placementOf } from "./finding.ts";
import type { CodeReader } from "./reader.ts";
import { isFound, trackAnchor } from "./track.ts";
import { concludeFrom } from "./verdict.ts";

export interface Examination extends Verification {
  /** One for each citation; null for a text citation. */
  findings: (Finding | null)[];
  /** Those of the citations that count here, the gravest first. */
  doubts: Doubt[];
}

export const stateOfDoubts = (doubts: Doubt[]) => [...new Set(doubts.map(({ state }) => state))].sort();

export function findingsInDoubt({ findings, doubts }: Examination): Finding[] {
  const counts = ({ state }: Doubt) => doubts.some((doubt) => doubt.state === state);
  return findings.flatMap((finding) => (finding?.landed && finding.doubts.some(counts) ? finding : []));
}

export const answersOf = ({ citations }: CitedFact) =>
  citations.filter(isCodeCitation).flatMap(({ answers = [] }) => answers);

/** The commit is null when it could not be read, and in a repository that has none yet. */
export async function verifyFact(reader: CodeReader, fact: CitedFact, commit: string | null): Promise<Examination> {
  const answers = answersOf(fact);
  const anchorsOf = ({ state }: Answer) =>
    fact.citations
      .filter(isCodeCitation)
      .flatMap(({ anchors }) => anchors.filter(({ answered }) => `${answered}` === `${state}`));
  const applied: Answer[] = [];
  for (const answer of answers.filter(({ holds }) => holds)) {
    if (commit && (await anyOf(anchorsOf(answer), (anchor) => hasLanded(reader, anchor, commit)))) applied.push(answer);
  }

  for (;;) {
    const findings = await Promise.all(
      fact.citations.map((citation) =>
        citation.type === "file" ? examineCitation(reader, fact, citation, commit, applied) : null,
      ),
    );
    const conclusion = await concludeFrom(
      reader,
      fact.text,
      findings.filter((finding) => finding !== null),
      answers,
    );
    // An answer also applies wherever the code is in the state that was shown. Its anchors may then raise new doubts.
    const state = `${stateOfDoubts(conclusion.doubts)}`;
    const answer = answers.find((each) => each.holds && `${each.state}` === state && !applied.includes(each));
    // Another branch may have lost the same code without gaining what the answer cites.
    const hasEvidence = answer?.cites
      ? await anyOf(anchorsOf(answer), async (anchor) =>
          isUnchanged((await trackAnchor(reader, anchor, commit as string)).status),
        )
      : restsOnCode({ findings, doubts: conclusion.doubts });
    if (!answer || !hasEvidence) {
      return { ...conclusion, findings, placements: findings.map((finding) => finding && placementOf(finding)) };
    }
    applied.push(answer);
  }
}

/** Whether the fact can hold without new citations: some of its code stands, or it bans what is gone. */
export function restsOnCode({ findings, doubts }: Pick<Examination, "findings" | "doubts">): boolean {
  return (
    findings.some((finding) => finding?.landed && isFound(finding.tracked)) || doubts.some(({ isObeyed }) => isObeyed)
  );
}

/** Code that cannot be read does not pass. The verdict says `unknown` for it. */
async function anyOf<Item>(items: Item[], passes: (item: Item) => Promise<boolean>): Promise<boolean> {
  for (const item of items) if (await passes(item).catch(() => false)) return true;
  return false;
}
