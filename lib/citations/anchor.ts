import { inTurn } from "../base/work.ts";
import type { Anchor, Answer, CodeCitation, Excerpt, LineRange } from "../domain/citation.ts";
import { maskSecrets } from "../domain/guard/secrets.ts";
import { formatBytes, limits, tooLarge } from "../domain/limits.ts";
import { isDocument } from "./comments.ts";
import type { WrittenCitation } from "./parse.ts";
import { excerptPassage, type Passage, type Place, passageIn, readPassage } from "./passage.ts";
import { type CodeReader, splitLines, type TextFile } from "./reader.ts";
import { linesIn } from "./source.ts";
import { termsOfFact } from "./terms.ts";

const CONTEXT_LINES = 3;
const CONTEXT_LINE_LENGTH = 400;
/** Cited lines may lie inside a private key that only its first line gives away. */
const MASKING_MARGIN_LINES = 120;
const MASKED_CONTEXT_LENGTH = 4000;
const MAX_ANCHORS = 8;

export function fileTooLarge(path: string): Error {
  return tooLarge(`The cited file ${path}`, formatBytes(limits.citedFileBytes), "Cite a smaller file.");
}

export async function anchorAt(reader: CodeReader, fact: string, commit: string, place: Place): Promise<Anchor> {
  const { path, range, entry } = place;
  const passage = await readPassage(reader, place);
  if (!passage) throw fileTooLarge(path);
  if (range && Buffer.byteLength(passage.lines.join("\n")) > limits.snippetBytes) {
    throw tooLarge(`The cited part of ${path}`, formatBytes(limits.snippetBytes), "Cite fewer lines, or the file.");
  }
  const file = range && ((await reader.text(entry.id)) as TextFile);
  return {
    kind: range ? "lines" : entry.kind === "folder" ? "folder" : "file",
    path,
    commit,
    objectId: entry.id,
    range,
    excerpt: range && file && (await inTurn(() => excerptOf(file, range))),
    prose: isProse(path, passage.code),
    ...keyTerms(fact, passage),
    landedAt: [],
  };
}

/** An anchor for code that is on no ref yet. */
export async function snippetAnchor(
  fact: string,
  path: string,
  { snippet = "", range, context, wholeFile }: Pick<WrittenCitation, "snippet" | "range" | "context" | "wholeFile">,
): Promise<Anchor> {
  const before = context?.before ?? [];
  const lines = splitLines(snippet);
  const after = context?.after ?? [];
  const passage = await passageIn({ lines }, path, null);
  const from = (start: number) => ({ start, end: start + lines.length - 1 });
  return {
    kind: wholeFile ? "file" : "lines",
    path,
    commit: null,
    objectId: null,
    range: wholeFile ? null : from(range?.start ?? 1),
    excerpt: wholeFile ? null : excerptOf({ lines: [...before, ...lines, ...after] }, from(before.length + 1)),
    // A snippet may be cut from the middle of a block comment.
    prose: isProse(
      path,
      passage.code.map((line) => line.replace(/^\s*\*(?:[\s/].*)?$/, "")),
    ),
    ...keyTerms(fact, passage),
    landedAt: [],
  };
}

function isProse(path: string, code: readonly string[]): boolean {
  return isDocument(path) || code.every((line) => line.trim() === "");
}

/** A far line matters only for a key's header or footer, which stands at one of its ends. */
function endsOf(line: string): string {
  return line.length <= 200 ? line : `${line.slice(0, 100)} ${line.slice(-100)}`;
}

export function excerptOf(file: TextFile, range: LineRange): Excerpt {
  const clip = (length: number) => (line: string) => line.slice(0, length).toWellFormed();
  const isContext = (number: number) => number >= range.start - CONTEXT_LINES && number <= range.end + CONTEXT_LINES;
  const margin = (from: number, end: number) => {
    const start = Math.max(1, from);
    const shorten = (line: string, index: number) =>
      (isContext(start + index) ? clip(MASKED_CONTEXT_LENGTH) : endsOf)(line);
    return linesIn(file.lines, { start, end }).map(shorten);
  };
  const above = margin(range.start - MASKING_MARGIN_LINES, range.start - 1);
  const cited = linesIn(file.lines, range);
  const masked = maskSecrets([...above, ...cited, ...margin(range.end + 1, range.end + MASKING_MARGIN_LINES)]);
  const from = above.length;
  const to = above.length + cited.length;
  return {
    before: masked.slice(Math.max(0, from - CONTEXT_LINES), from).map(clip(CONTEXT_LINE_LENGTH)),
    lines: masked.slice(from, to),
    after: masked.slice(to, to + CONTEXT_LINES).map(clip(CONTEXT_LINE_LENGTH)),
  };
}

export function keyTerms(fact: string, passage: Passage): Pick<Anchor, "codeTerms" | "proseTerms"> {
  const { terms, codeTerms } = passage;
  const shared = [...termsOfFact(fact)].filter((term) => terms.has(term));
  return {
    codeTerms: shared.filter((term) => codeTerms.has(term)),
    proseTerms: shared.filter((term) => !codeTerms.has(term)),
  };
}

/** The same anchor, for a fact that now has other words. */
export async function rekeyAnchor(reader: CodeReader, known: Anchor, fact: string): Promise<Anchor> {
  const { claims: _claims, unsupported: _unsupported, ...anchor } = known;
  if (anchor.excerpt) return { ...anchor, ...keyTerms(fact, await excerptPassage(anchor, anchor.excerpt)) };
  const entry = anchor.commit && (await reader.has(anchor.commit)) && (await reader.entry(anchor.commit, anchor.path));
  const passage = entry && (await readPassage(reader, { path: anchor.path, range: null, entry }));
  if (passage) return { ...anchor, ...keyTerms(fact, passage) };
  const kept = termsOfFact(fact);
  const stillSaid = (terms: string[]) => terms.filter((term) => kept.has(term));
  return { ...anchor, codeTerms: stillSaid(anchor.codeTerms), proseTerms: stillSaid(anchor.proseTerms) };
}

/** Keeps the first anchor and the latest ones. A snippet's anchor gives way to the pushed code. */
export function withAnchor(citation: CodeCitation, anchor: Anchor): CodeCitation {
  const earlier = citation.unsupportedAt ? [] : citation.anchors;
  const kept = earlier.filter(({ commit, unconfirmed }) => commit !== null && commit !== anchor.commit && !unconfirmed);
  return {
    ...citation,
    anchors: limitAnchors([...kept, anchor]),
    snippetAuthorId: undefined,
    unsupportedAt: undefined,
  };
}

/** Adds an anchor that counts only where this answer applies, so it takes the place of no other. */
export function withAnsweredAnchor(
  citation: CodeCitation,
  anchor: Anchor,
  { state }: Pick<Answer, "state">,
): CodeCitation {
  return { ...citation, anchors: limitAnchors([...citation.anchors, { ...anchor, answered: state }]) };
}

export function limitAnchors(anchors: Anchor[]): Anchor[] {
  return anchors.toSpliced(1, Math.max(0, anchors.length - MAX_ANCHORS));
}

/** Notes that a commit took in an anchor's code, though it does not descend from it. */
export function withLanding(citation: CodeCitation, anchorIndex: number, commit: string): CodeCitation {
  const anchors = citation.anchors.map((anchor, index) =>
    index === anchorIndex
      ? { ...anchor, landedAt: [...new Set([...anchor.landedAt, commit])].slice(-MAX_ANCHORS) }
      : anchor,
  );
  return { ...citation, anchors };
}
