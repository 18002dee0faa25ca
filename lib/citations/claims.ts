import { posix } from "node:path";
import { crc32 } from "node:zlib";
import { inSlices, inTurn, memoized } from "../base/work.ts";
import type { Anchor, ClaimedName, Claims } from "../domain/citation.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { isDocument } from "./comments.ts";
import { listsStated, readDefinition } from "./definition.ts";
import { testPath } from "./destinations.ts";
import { hasPathShape, holdsName, namesIn, splitBans } from "./names.ts";
import { excerptPassage, type Passage, readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { lineKey, readSource, type Source } from "./source.ts";
import { findDefinition } from "./symbols.ts";
import { termsOf, termsOfFact } from "./terms.ts";

/** Of the files that git finds a name in, so many are read to see whether it stands in code or in a comment. */
const MAX_FILES_READ = 20;
const MAX_KEY_LINES = 1000;

/** A repository at one commit. */
export interface Tree {
  reader: CodeReader;
  commit: string;
}

/**
 * What a fact claims, as seen from one anchor. `citedPaths` are the files of all its citations. Without the anchor's
 * commit there is only the excerpt to go by, so no name is claimed.
 */
export async function claimsOf(
  reader: CodeReader,
  fact: string,
  anchor: Anchor,
  citedPaths: string[],
): Promise<Claims> {
  const { commit, path, range, excerpt } = anchor;
  const entry = commit && (await reader.has(commit)) ? await reader.entry(commit, path) : null;
  const definition = entry && (await readDefinition(reader, { path, range, entry }));
  const cited = entry
    ? await readPassage(reader, { path, range, entry })
    : excerpt && (await excerptPassage(anchor, excerpt));
  const { affirmed } = splitBans(fact);
  const said = termsOfFact(affirmed);
  const evidence = definition ?? cited;
  const text = evidence ? textOf(anchor, evidence) : "";
  const terms = [...said].filter((term) => definition?.codeTerms.has(term) && !cited?.terms.has(term));
  return {
    names: entry && commit ? await namesAt({ reader, commit }, affirmed, [...new Set([path, ...citedPaths])]) : [],
    literals: namesIn(affirmed).literals.filter((literal) => holdsName(text, literal)),
    terms,
    hash:
      definition && cited && definition.lines.length > cited.lines.length ? await keyLinesHash(definition, fact) : "",
    lists: range && evidence && !anchor.prose ? await inTurn(() => listsStated(said, evidence.code)) : [],
  };
}

/** A comment does not keep a name in code alive. Line breaks are spaces, since prose is wrapped anywhere. */
export function textOf({ prose }: Pick<Anchor, "prose">, passage: Passage): string {
  return (prose ? passage.lines : passage.code).join(" ").replace(/\s+/g, " ");
}

export function keyLinesHash({ code }: Passage, fact: string): Promise<string> {
  const said = termsOfFact(fact);
  const isKeyLine = (line: string) => [...termsOf(line)].some((term) => said.has(term));
  return inTurn(() => crc32(code.slice(0, MAX_KEY_LINES).filter(isKeyLine).map(lineKey).join("")).toString(36));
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
    const places = [
      ...namedFiles.flatMap((path) => (["defined", "used"] as const).map((kind) => ({ name, path, kind }))),
      ...citedPaths.filter((path) => !isDocument(path)).map((path) => ({ name, path, kind: "word" as const })),
    ];
    const near = await firstThatStands(tree, places);
    const claim = near ?? (await searchWord(tree, name, false));
    if (claim) claimed.set(name, claim);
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
  const files = await tree.reader.changes(null, tree.commit);
  const file = await inTurn(() => files.find(({ path }) => path.endsWith(`/${whole}`) || path.includes(`/${whole}/`)));
  return file?.path.slice(0, `${file.path}/`.indexOf(`/${whole}/`) + whole.length + 1);
}

async function findNear({ reader, commit }: Tree, name: string, citedPaths: string[]): Promise<string | undefined> {
  const foldersAbove = (path: string) => path.split("/").map((_, up, parts) => parts.slice(0, -1 - up).join("/"));
  const folders = [...(name.includes("/") ? [""] : []), ...citedPaths.flatMap(foldersAbove)];
  for (const path of new Set(folders.map((folder) => posix.join(folder, name)))) {
    if (await reader.entry(commit, path)) return path;
  }
  return undefined;
}

const codeOf = memoized(({ code }: Source) => code.join("\n"));

/** Whether a name stands where it is claimed to. A file that is too large to read counts as holding it. */
export async function standsAt({ reader, commit }: Tree, { name, path, kind }: ClaimedName): Promise<boolean> {
  const entry = await reader.entry(commit, path);
  if (kind === "path" || entry?.kind !== "file") return kind === "path" && entry !== null;
  const source = await readSource(reader, path, entry.id);
  if (!source) return false;
  if (!(await inTurn(() => holdsName(codeOf(source), name)))) return false;
  return kind !== "defined" || (await inSlices(findDefinition(source.code, name))) !== null;
}

async function firstThatStands(tree: Tree, places: ClaimedName[]): Promise<ClaimedName | undefined> {
  for (const place of places) if (await standsAt(tree, place)) return place;
  return undefined;
}

/** Documents, changelogs and tests go on mentioning what the code has lost, so they are no evidence. */
export async function searchWord(tree: Tree, name: string, inTests: boolean): Promise<ClaimedName | undefined> {
  const isCode = (path: string) => !isDocument(path) && !isSensitivePath(path) && (inTests || !testPath.test(path));
  const paths = (await tree.reader.search(tree.commit, name)).filter(isCode).slice(0, MAX_FILES_READ);
  return firstThatStands(
    tree,
    paths.map((path) => ({ name, path, kind: "word" })),
  );
}
