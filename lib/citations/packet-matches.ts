import { inSlices, type Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { excerptOf } from "./anchor.ts";
import { isDocument } from "./comments.ts";
import { testPath } from "./destinations.ts";
import type { Finding } from "./finding.ts";
import type { Source } from "./source.ts";
import { termsOf, termsOfFact } from "./terms.ts";
import { isFound } from "./track.ts";
import { sourceAt, type Tree } from "./tree.ts";
import { type Examination, findingsInDoubt } from "./verify.ts";

const MAX_MATCHES = 5;
const MAX_SEARCHES = 2;
const MAX_FILES_READ = 10;
const MAX_OLD_LINES = 40;
const LINE_CHARACTERS = 300;

/** The lines that hold most of the fact's terms: in the code that edited lines lead to, and for a loss, anywhere. */
export async function matchesOf(
  tree: Tree,
  fact: string,
  examination: Examination,
  mayShow: (path: string) => boolean,
) {
  const terms = termsOfFact(fact);
  const findings = findingsInDoubt(examination);
  const hasLoss =
    examination.verdict === "verified" ||
    examination.doubts.some(({ name, literal, lostTerms }) => name || literal || lostTerms?.length) ||
    findings.some(({ tracked }) => !isFound(tracked));
  const own = findings.map(({ anchor, tracked }) => (isFound(tracked) ? tracked.path : anchor.path));
  const renamed = examination.doubts.flatMap(({ paths }) => paths);
  const paths = hasLoss
    ? [...own, ...renamed, ...(await changedWith(tree, findings)), ...(await searchFor(tree, fact, findings))]
    : findings.flatMap(({ related }) => related.map(({ path }) => path));
  const scored = [];
  for (const path of [...new Set(paths)].filter(mayShow).slice(0, MAX_FILES_READ)) {
    const source = (await sourceAt(tree, path))?.source;
    const isShown = (line: number) =>
      findings.some(({ tracked }) => isFound(tracked) && tracked.path === path && covers(tracked.range, line));
    const isWanted = (line: number) =>
      hasLoss || findings.some(({ related }) => related.some((code) => code.path === path && covers(code.range, line)));
    const lines = source ? await inSlices(scoreLines(source, terms)) : [];
    for (const { line, score } of lines.filter(({ line }) => isWanted(line) && !isShown(line)).slice(0, MAX_MATCHES)) {
      scored.push({
        path,
        line,
        score: score - Number(isDocument(path) || testPath.test(path)) / 2,
        source: source as Source,
      });
    }
  }
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_MATCHES)
    .map(({ path, line, source }) => ({
      path,
      line,
      text: excerptOf(source, { start: line, end: line }).lines.join("").trim(),
    }));
}

const covers = (range: LineRange | null, line: number) => range !== null && range.start <= line && line <= range.end;

/** The other files of a small change, in which the code may go on under another spelling. */
async function changedWith({ reader, commit }: Tree, [finding]: Finding[]): Promise<string[]> {
  const from = finding?.anchor.commit;
  const changes = from && (await reader.has(from)) ? await reader.changes(from, commit) : [];
  return changes.length <= MAX_FILES_READ / 2 ? changes.map(({ path }) => path) : [];
}

/** The files that hold the most telling words of the fact and its old code, those with several of them first. */
async function searchFor({ reader, commit }: Tree, fact: string, findings: Finding[]): Promise<string[]> {
  const terms = termsOfFact(fact);
  const keyTerms = new Set(findings.flatMap(({ anchor }) => [...anchor.codeTerms, ...anchor.proseTerms]));
  const old = findings.flatMap(({ anchor }) => anchor.excerpt?.lines.slice(0, MAX_OLD_LINES) ?? []);
  const words = [...new Set([fact, ...old].join(" ").match(/\w[\w-]{1,80}\w/g))].map((word) => {
    const shared = [...termsOf(word)].filter((term) => terms.has(term));
    return { word, rarity: shared.join("").length * (shared.some((term) => keyTerms.has(term)) ? 2 : 1) };
  });
  const hits = new Map<string, number>();
  let searches = 0;
  for (const { word } of words.sort((a, b) => b.rarity - a.rarity).slice(0, 3 * MAX_SEARCHES)) {
    const exact = await reader.search(commit, word);
    const paths = exact.length > 0 ? exact : await reader.search(commit, word.toLowerCase());
    for (const path of paths) hits.set(path, (hits.get(path) ?? 0) + 1 / paths.length);
    if (paths.length > 0 && ++searches === MAX_SEARCHES) break;
  }
  return [...hits].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}

/** The lines with at least two of the terms, best first. */
function* scoreLines({ lines }: Source, terms: Set<string>): Work<{ line: number; score: number }[]> {
  const scored = [];
  for (const [index, text] of lines.entries()) {
    if (index % 100 === 0) yield;
    const score = [...termsOf(text.slice(0, LINE_CHARACTERS))].filter((term) => terms.has(term)).length;
    if (score >= Math.min(2, terms.size) && score > 0) scored.push({ line: index + 1, score });
  }
  return scored.sort((a, b) => b.score - a.score);
}
