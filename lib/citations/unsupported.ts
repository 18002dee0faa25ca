import { type Anchor, type Citation, type CitedFact, isCodeCitation } from "../domain/citation.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { findPath, withClaims } from "./claims.ts";
import { namesIn, splitBans } from "./names.ts";
import type { CodeReader } from "./reader.ts";
import { termsOf, termsOfFact } from "./terms.ts";

/** A new fact's citations. If their code does not bear it out, the first says why, which makes it due for a re-check. */
export async function withFirstDoubt(reader: CodeReader, fact: CitedFact): Promise<Citation[]> {
  const citations = await withClaims(reader, fact);
  const code = citations.filter(isCodeCitation);
  const anchors = code.flatMap((citation) => citation.anchors);
  const [first, ...later] = code[0]?.anchors ?? [];
  const unsupported = first && (await whyUnsupported(reader, fact.text, anchors));
  if (!unsupported) return citations;
  return citations.map((cited) =>
    cited === code[0] ? { ...cited, anchors: [{ ...first, unsupported }, ...later] } : cited,
  );
}

async function whyUnsupported(reader: CodeReader, fact: string, anchors: Anchor[]): Promise<string | undefined> {
  const missing = await findMissingPath(reader, fact, anchors);
  if (missing) return `names \`${missing}\`, which does not exist`;
  const said = [...termsOfFact(fact)];
  const sharesTerm = ({ codeTerms, proseTerms, claims, path }: Anchor) =>
    [codeTerms, proseTerms, claims?.terms ?? []].flat().length > 0 || said.some((term) => termsOf(path).has(term));
  return anchors.some(sharesTerm) ? undefined : "it shares no term with the cited code";
}

const filePath = /^(?:\.\/)?(\.?[\w-]{1,100})\/[\w./-]{0,300}\w\.[A-Za-z]\w{0,11}$/;

async function findMissingPath(reader: CodeReader, fact: string, anchors: Anchor[]): Promise<string | undefined> {
  const commit = anchors[0]?.commit;
  // Beside code that is not pushed yet, a named file may not be either.
  if (!commit || anchors.some((anchor) => !anchor.commit) || !(await reader.has(commit))) return undefined;
  const citedPaths = anchors.map(({ path }) => path);
  for (const name of namesIn(splitBans(fact).affirmed).names) {
    const folder = filePath.exec(name)?.[1];
    if (!folder || isSensitivePath(name) || (await findPath({ reader, commit }, name, citedPaths))) continue;
    // A build output is not in the repository, but some script or ignore file mentions it or its folder.
    const mentioned = (await reader.entry(commit, folder)) ? name : folder;
    if ((await reader.search(commit, mentioned)).length === 0) return name;
  }
  return undefined;
}
