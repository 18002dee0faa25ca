import type { Answer, Verdict, Verification } from "../domain/citation.ts";
import { type Doubt, HASH_LENGTH } from "./doubts.ts";
import type { Finding } from "./finding.ts";
import { type Passage, readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { asWritten } from "./terms.ts";
import { isFound } from "./track.ts";

type Conclusion = Omit<Verification, "placements"> & { doubts: Doubt[] };

const plainly = (verdict: Verdict): Conclusion => ({ verdict, doubts: [] });

const gravity = { stale: 2, edited: 1, verified: 0 };

/** A fact's verdict, from the findings of its code citations. */
export async function concludeFrom(
  reader: CodeReader,
  fact: string,
  all: Finding[],
  answers: Answer[],
): Promise<Conclusion> {
  if (all.length === 0) return plainly("unanchored");
  if (all.some(({ tracked }) => tracked.status === "unknown")) return plainly("unknown");
  // Repeating a fact from an open pull request must not make it pending where its earlier citations stand.
  const waiting = new Set(all.filter(({ landed }) => !landed).map(({ citation }) => citation.batch));
  const findings = all.filter(({ citation }) => !waiting.has(citation.batch));
  if (findings.length === 0) return plainly("pending");
  if (findings.some(({ citation }) => citation.unsupportedAt)) {
    return {
      ...plainly("stale"),
      reason: { text: "it was reworded, and the cited code does not bear the new words out", paths: [] },
    };
  }

  const doubts = (await weighTogether(reader, fact, findings)).sort((a, b) => gravity[b.verdict] - gravity[a.verdict]);
  const [gravest] = doubts;
  if (!gravest) return plainly("verified");
  const wasWrong = (length?: number) =>
    answers.some(
      ({ holds, state }) =>
        holds === false && state.every((part) => doubts.some((doubt) => doubt.state.startsWith(part.slice(0, length)))),
    );
  const { verdict, text, paths } = gravest;
  // An edit beside the lines that were found wrong asks again, but does not bring the fact back meanwhile.
  if (wasWrong(HASH_LENGTH))
    return {
      verdict: "stale",
      doubts,
      reason: { text: `a re-check found it wrong: ${text}`, paths },
      isDue: !wasWrong(),
    };
  return { verdict, doubts, reason: { text, paths }, isDue: true };
}

/** A citation's loss makes the fact stale only if its other citations do not make up for it. */
async function weighTogether(reader: CodeReader, fact: string, findings: Finding[]): Promise<Doubt[]> {
  const doubts = findings.flatMap((finding) => finding.doubts);
  if (!doubts.some(({ lostTerms }) => lostTerms)) return doubts;
  const passages: Passage[] = [];
  for (const { tracked, evidence } of findings) {
    const passage = isFound(tracked) && (await readPassage(reader, tracked));
    if (passage) passages.push(passage, ...evidence);
  }
  return findings.flatMap(({ anchor, tracked, doubts: own }) =>
    own.map((doubt): Doubt => {
      const stands = (term: string) =>
        passages.some((passage) => (anchor.codeTerms.includes(term) ? passage.codeTerms : passage.terms).has(term));
      const lost = doubt.lostTerms?.filter((term) => !stands(term));
      if (!lost || (passages.length > 0 && lost.length === 0)) return doubt;
      const text = isFound(tracked)
        ? `the cited code in \`${tracked.path}\` no longer has \`${asWritten(fact, lost[0] as string)}\``
        : doubt.text;
      return { ...doubt, verdict: "stale", text };
    }),
  );
}
