import { posix } from "node:path";
import { crc32 } from "node:zlib";
import { inSlices, inTurn } from "../base/work.ts";
import {
  type Anchor,
  type Citation,
  type CitedFact,
  type ClaimedName,
  type Claims,
  isCodeCitation,
} from "../domain/citation.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { isDocument } from "./comments.ts";
import { listsStated, readDefinition } from "./definition.ts";
import { hasPathShape, holdsName, namesIn, splitBans } from "./names.ts";
import { excerptPassage, type Passage, readPassage } from "./passage.ts";
import type { CodeReader, HistoryReader } from "./reader.ts";
import { lineKey } from "./source.ts";
import { findDefinition, isDeclaration, linesWith } from "./symbols.ts";
import { termsOf, termsOfFact, valuesOf, valuesOfFact } from "./terms.ts";
import { filesOf, searchLike, sourceAt, type Tree } from "./tree.ts";

/** Of the files that git finds a name in, so many are read to see whether it stands in code or in a comment. */
const MAX_FILES_READ = 50;

/** What a fact claims, as seen from one anchor. Without the anchor's commit there is only the excerpt to go by. */
export async function claimsOf(
  reader: CodeReader,
  { text: fact, citations }: CitedFact,
  anchor: Anchor,
): Promise<Claims> {
  const citedPaths = citations.filter(isCodeCitation).map(({ anchors }) => (anchors.at(-1) as Anchor).path);
  const { commit, path, range, excerpt } = anchor;
  const entry = commit && (await reader.has(commit)) ? await reader.entry(commit, path) : null;
  const definition = entry && (await readDefinition(reader, { path, range, entry }));
  const cited = entry
    ? await readPassage(reader, { path, range, entry })
    : excerpt && (await excerptPassage(anchor, excerpt));
  const { affirmed } = splitBans(fact);
  const said = termsOfFact(affirmed);
  const evidence = definition ?? cited;
  const { literals, properNouns } = namesIn(affirmed);
  const heldBy = (passage: Passage | null, names: string[]) => {
    const text = passage ? textOf(anchor, passage) : "";
    return names.filter((name) => holdsName(text, name));
  };
  const terms = [...said].filter((term) => definition?.codeTerms.has(term) && !cited?.terms.has(term));
  return {
    names: entry && commit ? await namesAt({ reader, commit }, affirmed, [...new Set([path, ...citedPaths])]) : [],
    literals: [...new Set([...heldBy(evidence, literals), ...heldBy(cited, properNouns)])],
    terms,
    hash:
      definition && cited && definition.lines.length > cited.lines.length
        ? await keyLinesHash(definition, fact, anchor, terms)
        : "",
    lists: range && evidence && !anchor.prose ? await inTurn(() => listsStated(said, evidence.code)) : [],
  };
}

/** A comment does not keep a name in code alive. Line breaks are spaces, since prose is wrapped anywhere. */
export function textOf({ prose }: Pick<Anchor, "prose">, passage: Passage): string {
  return (prose ? passage.lines : passage.code).join(" ").replace(/\s+/g, " ");
}

/**
 * A hash of the definition's lines that hold a stated value; empty if none does. Where one line was cited, the fact is
 * about the rest, so the lines with its other `terms` count too.
 */
export function keyLinesHash({ code }: Passage, fact: string, { range }: Anchor, terms: string[]): Promise<string> {
  const stated = valuesOfFact(fact);
  const watched = range && range.start === range.end ? terms : [];
  const isKeyLine = (line: string) =>
    (stated.length > 0 && valuesOf(line).some((value) => stated.includes(value))) ||
    (watched.length > 0 && [...termsOf(line)].some((term) => watched.includes(term)));
  return inTurn(() => {
    const lines = code.filter(isKeyLine);
    return lines.length > 0 ? crc32(lines.map(lineKey).join("")).toString(36) : "";
  });
}

async function namesAt(tree: Tree, affirmed: string, citedPaths: string[]): Promise<ClaimedName[]> {
  const { names, tasks } = namesIn(affirmed);
  const claimed = new Map<string, ClaimedName>();
  for (const name of names.filter(hasPathShape)) {
    const path = await findPath(tree, name, citedPaths);
    if (path) claimed.set(name, { name, path, kind: "path" });
  }
  const namedFiles = [...claimed.values()].map(({ path }) => path);
  for (const { name, file } of tasks) {
    const path = await findNear(tree, file, citedPaths);
    const task = path && ({ name, path, kind: "defined" } as const);
    if (task && (await standsAt(tree, task))) claimed.set(name, task);
  }
  for (const name of names.filter((each) => !claimed.has(each))) {
    const kinds = /^[\w$]+$/.test(name) ? (["defined", "used"] as const) : (["used"] as const);
    const places = [
      ...namedFiles.flatMap((path) => kinds.map((kind) => ({ name, path, kind }))),
      ...citedPaths.filter((path) => !isDocument(path)).map((path) => ({ name, path, kind: "word" as const })),
    ];
    const near = await firstThatStands(tree, places);
    const claim = near ?? (await searchWord(tree, name));
    if (claim)
      claimed.set(name, near?.kind === "word" && (await declares(tree, near)) ? { ...near, kind: "symbol" } : claim);
  }
  return [...claimed.values()];
}

/** The path that a name means: from the top, from above a cited file, or as the end of a longer path. */
export async function findPath(tree: Tree, name: string, citedPaths: string[]): Promise<string | undefined> {
  const whole = name.replace(/^\.\/|\/$/g, "");
  const isPlain = whole.split("/").every((part) => !/^\.{0,2}$/.test(part));
  if (!isPlain || isSensitivePath(whole)) return undefined;
  const near = await findNear(tree, whole, citedPaths);
  if (near) return near;
  // Of a glob or a template, the folder counts.
  const wildcard = whole.search(/\/[^/*<{]{0,255}[*<{]/);
  if (wildcard > 0) return findNear(tree, whole.slice(0, wildcard), citedPaths);
  const files = await filesOf(tree);
  const [ending, middle] = [`/${whole}`, `/${whole}/`];
  const file = await inTurn(() => files.find(({ path }) => path.endsWith(ending) || path.includes(middle)));
  return file?.path.slice(0, `${file.path}/`.indexOf(`/${whole}/`) + whole.length + 1);
}

export async function findNear(
  { reader, commit }: Tree,
  name: string,
  citedPaths: string[],
): Promise<string | undefined> {
  const foldersAbove = (path: string) => path.split("/").map((_, up, parts) => parts.slice(0, -1 - up).join("/"));
  const folders = [...(name.includes("/") ? [""] : []), ...citedPaths.flatMap(foldersAbove)];
  for (const path of new Set(folders.map((folder) => posix.join(folder, name)))) {
    if (await reader.entry(commit, path)) return path;
  }
  return undefined;
}

/** Whether a name stands where it is claimed to. */
export async function standsAt(tree: Tree, { name, path, kind }: ClaimedName): Promise<boolean> {
  if (kind === "path") return (await tree.reader.entry(tree.commit, path)) !== null;
  const source = (await sourceAt(tree, path))?.source;
  const lines = source ? await inSlices(linesWith(source.code, name)) : [];
  if (!source || !lines.some((index) => holdsName(source.code[index] as string, name))) return false;
  return kind === "word" || kind === "used" || (await inSlices(findDefinition(source.code, name))) !== null;
}

async function declares(tree: Tree, { name, path }: ClaimedName): Promise<boolean> {
  const code = (await sourceAt(tree, path))?.source.code ?? [];
  const range = /^\w+$/.test(name) && (await inSlices(findDefinition(code, name)));
  return Boolean(range && isDeclaration(code[range.start - 1] as string));
}

export async function firstThatStands(tree: Tree, places: ClaimedName[]): Promise<ClaimedName | undefined> {
  for (const place of places) if (await standsAt(tree, place)) return place;
  return undefined;
}

/** A file in whose code the name stands, as it did in the claim `like`. Past the limit, an unread file is trusted. */
export async function searchWord(tree: Tree, name: string, like?: ClaimedName): Promise<ClaimedName | undefined> {
  const paths = await searchLike(tree, name, like?.path);
  const likeliest = new Set([...paths.filter((path) => path.includes(name)), ...paths]);
  const places = [...likeliest].map((path) => ({ name, path, kind: like?.kind ?? "word" }));
  return (await firstThatStands(tree, places.slice(0, MAX_FILES_READ))) ?? (like && places[MAX_FILES_READ]);
}

/** One search of each commit for the names that these facts' own files lack. `withClaims` would start one for each name. */
export async function searchNamesAhead(reader: HistoryReader, facts: CitedFact[]): Promise<void> {
  const wanted = new Map<string, string[]>();
  for (const { text, citations } of facts) {
    const anchors = citations.filter(isCodeCitation).flatMap((citation) => citation.anchors);
    const commit = anchors.at(-1)?.commit;
    if (!commit || !(await reader.has(commit))) continue;
    for (const name of await inTurn(() => namesIn(splitBans(text).affirmed).names)) {
      const places = anchors.flatMap(({ path }) => (isDocument(path) ? [] : { name, path, kind: "word" as const }));
      if (!(await firstThatStands({ reader, commit }, places)))
        wanted.set(commit, [...(wanted.get(commit) ?? []), name]);
    }
  }
  for (const [commit, names] of wanted) if (names.length > 1) await reader.searchAhead(commit, names);
}

/** The citations with claims on every anchor whose commit the repository has. Later it may not. */
export async function withClaims(reader: CodeReader, fact: CitedFact): Promise<Citation[]> {
  const complete = async (anchor: Anchor) => {
    if (anchor.claims || !anchor.commit || !(await reader.has(anchor.commit))) return anchor;
    return { ...anchor, claims: await claimsOf(reader, fact, anchor) };
  };
  return Promise.all(
    fact.citations.map(async (citation) => {
      if (citation.type === "text") return citation;
      // Code that cannot be read gives the verdict `unknown`, and is tried again.
      const anchors = await Promise.all(citation.anchors.map((anchor) => complete(anchor).catch(() => anchor)));
      return anchors.every((anchor, index) => anchor === citation.anchors[index]) ? citation : { ...citation, anchors };
    }),
  );
}
