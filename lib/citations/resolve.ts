import { posix } from "node:path";
import { IbidError } from "../base/errors.ts";
import { normalize as normalizeUnicode } from "../base/normalize.ts";
import { inSlices } from "../base/work.ts";
import { type Anchor, type Citation, formatPlace, type LineRange } from "../domain/citation.ts";
import { guardPath } from "../domain/guard/guard.ts";
import { anchorAt, fileTooLarge, snippetAnchor } from "./anchor.ts";
import type { ParsedCitation, WrittenCitation } from "./parse.ts";
import { type CodeReader, type Entry, splitLines, type TextFile } from "./reader.ts";
import { copyOfSnippet } from "./snippets.ts";
import { sourceOf } from "./source.ts";
import { findSymbol } from "./symbols.ts";

export interface Resolution {
  reader: CodeReader;
  fact: string;
  /** Null in a repository that has no commit yet. */
  commit: string | null;
  /** How to name that commit in an error. */
  refName: string;
  /** The organization's own globs of files that must not be cited. */
  sensitivePaths?: string[];
}

/** Anchors one citation in the code, or refuses it by name. */
export async function resolveCitation(at: Resolution, citation: ParsedCitation): Promise<Citation> {
  if (citation.type === "text") return citation;
  const { range, orText } = citation;
  const found = await findEntry(at, citation);
  if (!found && orText) return { type: "text", text: orText };
  if (range && (range.start < 1 || range.end < range.start)) {
    const written = formatPlace(citation.path, range.start, range.end);
    throw new IbidError("invalid_request", `The citation ${written} is no range of lines. Count from 1, lowest first.`);
  }
  const anchor = await anchorCitation(at, citation, found);
  return { type: "file", anchors: [anchor], batch: 0, note: citation.note || undefined };
}

type FoundEntry = { path: string; entry: Entry };

async function anchorCitation(at: Resolution, citation: WrittenCitation, found: FoundEntry | null): Promise<Anchor> {
  const path = found?.path ?? repositoryPath(citation.path);
  guardPath(path, at.sensitivePaths, found?.entry.kind === "file" ? "file" : undefined);
  // It is verified, and anchored anew, wherever the file has the words that it shares with the fact.
  if (citation.wholeFile && citation.snippet && !isAbsolute(path)) return snippetAnchor(at.fact, path, citation);
  const wantsLines = Boolean(citation.range || citation.symbol || citation.snippet);
  const file = found?.entry.kind === "file" && wantsLines ? await at.reader.text(found.entry.id) : "binary";
  if (file === "too_large") throw fileTooLarge(path);
  const range = file === "binary" ? null : await rangeIn(file, path, citation);
  if (found && at.commit && (range || !wantsLines)) return anchorAt(at.reader, at.fact, at.commit, { ...found, range });
  if (citation.snippet && !isAbsolute(path)) {
    return { ...(await snippetAnchor(at.fact, path, citation)), absentAt: at.commit ?? undefined };
  }
  const name = citation.symbol
    ? `${path}:${citation.symbol}`
    : formatPlace(path, citation.range?.start, citation.range?.end);
  const cause = whyNotFound(found, file, citation);
  throw new IbidError(
    "citation_not_found",
    `The citation ${name} was not found at ${at.refName === at.commit ? at.refName.slice(0, 7) : at.refName}: ${cause}. Correct it, or push that code first. Through the API, unpushed code can be sent as a snippet.`,
  );
}

function whyNotFound(found: FoundEntry | null, file: TextFile | "binary", citation: WrittenCitation): string {
  if (!found) return "there is no such file";
  if (file === "binary") return "only a text file has lines";
  if (citation.symbol) return "the file does not define that name";
  const length = file.lines.length;
  return (citation.range?.start ?? 0) > length ? `the file has ${length} lines` : "those lines are blank";
}

async function rangeIn(
  file: TextFile,
  path: string,
  { range, symbol, snippet, context }: WrittenCitation,
): Promise<LineRange | null> {
  const target = await inSlices(sourceOf(file, path));
  if (snippet) {
    const before = context?.before ?? [];
    const lines = splitLines(snippet);
    const source = await inSlices(sourceOf({ lines: [...before, ...lines, ...(context?.after ?? [])] }, path));
    const isCode = !(await snippetAnchor("", path, { snippet })).prose;
    const origin = { source, range: { start: before.length + 1, end: before.length + lines.length }, isCode };
    return inSlices(copyOfSnippet(origin, target, range?.start ?? 1));
  }
  if (symbol) return inSlices(findSymbol(target.code, symbol));
  if (!range || file.lines.slice(range.start - 1, range.end).every((line) => line.trim() === "")) return null;
  return { start: range.start, end: Math.min(range.end, file.lines.length) };
}

async function findEntry({ reader, commit }: Resolution, citation: WrittenCitation): Promise<FoundEntry | null> {
  if (!commit || (citation.orText && leavesRepository(normalize(citation.path)) && /\s/.test(citation.path)))
    return null;
  for (const path of spellingsOf(repositoryPath(citation.path))) {
    const entry = await reader.entry(commit, path);
    if (entry) return { path, entry };
  }
  return null;
}

/** The paths that a written one may mean, longest first. */
function spellingsOf(path: string): string[] {
  const suffixes = (separator: string) =>
    path.split(separator).map((_, index, parts) => parts.slice(index).join(separator));
  // A dependency's package.json is not the repository's.
  const dependency = /\/((?:node_modules|site-packages|vendor)\/.*)/.exec(path)?.[1] ?? "";
  if (isAbsolute(path)) return suffixes("/").filter((suffix) => !isAbsolute(suffix) && suffix.endsWith(dependency));
  // "see src/a.ts" names a file, but "we ran test" does not name the folder test.
  const afterWords = suffixes(" ").filter((suffix) => /[/.]/.test(suffix) && !leavesRepository(suffix));
  return [...new Set([path, normalizeUnicode(path, "NFC"), normalizeUnicode(path, "NFD"), ...afterWords.slice(-8)])];
}

function normalize(written: string): string {
  return posix.normalize(written.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
}

function leavesRepository(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:|~)?\//.test(path);
}

function repositoryPath(written: string): string {
  const path = normalize(written);
  if (leavesRepository(path) || (isAbsolute(path) && /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(written))) {
    throw new IbidError("invalid_request", `The path ${written} leaves the repository. Write it from the top folder.`);
  }
  return path;
}
