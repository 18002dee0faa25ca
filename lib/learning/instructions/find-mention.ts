import { inTurn, memoized } from "../../base/work.ts";
import { findNear, findPath, firstThatStands, searchWord } from "../../citations/claims.ts";
import type { FileChange } from "../../citations/reader.ts";
import { filesOf, sourceAt, type Tree } from "../../citations/tree.ts";
import type { ClaimedName } from "../../domain/citation.ts";
import { matchesSensitiveGlob } from "../../domain/guard/sensitive-globs.ts";
import { isSensitivePath } from "../../domain/guard/sensitive-paths.ts";
import { nameOf } from "../sources.ts";
import type { Mention } from "./mentions.ts";

const MAX_MANIFESTS = 200;
const MAX_IGNORE_LINES = 1000;
/** Stands for any test file, so that a search includes tests: rules name test helpers too. */
const A_TEST = "test/test";

const manifestsIn = memoized((files: FileChange[]) =>
  files.map(({ path }) => path).filter((path) => /(?:^|\/)(?:package\.json|(?:GNUm|[Mm])akefile)$|\.mk$/.test(path)),
);

/** What a mention in the instruction file `from` refers to in a tree. */
export async function findMention(tree: Tree, mention: Mention, from: string): Promise<ClaimedName | undefined> {
  const { name } = mention;
  switch (mention.kind) {
    case "link": {
      const exists = !isSensitivePath(mention.file) && (await tree.reader.entry(tree.commit, mention.file));
      return exists ? { name, path: mention.file, kind: "path", isLink: true } : undefined;
    }
    case "path": {
      const path = await findPath(tree, name, [from]);
      return path ? { name, path, kind: "path" } : undefined;
    }
    case "task": {
      const files = await filesOf(tree);
      const isScript = mention.file === "package.json";
      const others = await inTurn(() =>
        manifestsIn(files).filter((path) => (nameOf(path) === "package.json") === isScript),
      );
      const nearest = await findNear(tree, mention.file, [from]);
      const paths = [...(nearest ? [nearest] : []), ...others.slice(0, MAX_MANIFESTS)];
      return firstThatStands(
        tree,
        paths.map((path) => ({ name, path, kind: "defined" })),
      );
    }
    case "word":
      return (await searchWord(tree, name)) ?? searchWord(tree, name, { name, path: A_TEST, kind: "word" });
  }
}

/** Whether a name was found only by looking beyond where its words point: a namesake, or what is left after a move. */
export async function isFarFetched(
  tree: Tree,
  { name, path, kind, isLink }: ClaimedName,
  from: string,
): Promise<boolean> {
  if (kind === "defined")
    return nameOf(path) === "package.json" && path !== (await findNear(tree, "package.json", [from]));
  const whole = name.replace(/^\.\/|\/$/g, "");
  return (
    kind === "path" &&
    !isLink &&
    whole.includes("/") &&
    path.endsWith(`/${whole}`) &&
    !(await findNear(tree, whole, [from]))
  );
}

/**
 * Whether the name is the repository's to lose. A library's function outlives its last call, and a path that git now
 * ignores is still generated, or written by each developer.
 */
export async function isOwn(then: Tree, now: Tree, claim: ClaimedName): Promise<boolean> {
  const { name, path, kind } = claim;
  if (kind === "path") return !(await isIgnored(now, path));
  // Environment variables and names in strings have no definition to find.
  if (kind !== "word" || name === name.toUpperCase()) return true;
  const holders = await then.reader.search(then.commit, name);
  const isDefined = definedBySearch.get(holders) ?? (await isDefinedOrQuoted(then, claim));
  definedBySearch.set(holders, isDefined);
  return isDefined;
}

/** Rules repeat their names. Keyed by the reader's cached search for a name, an answer lasts as long as that. */
const definedBySearch = new WeakMap<string[], boolean>();

async function isDefinedOrQuoted(tree: Tree, claim: ClaimedName): Promise<boolean> {
  const { name, path } = claim;
  const code = (await sourceAt(tree, path))?.source.code ?? [];
  const [double, single] = [`"${name}"`, `'${name}'`];
  const isQuoted = await inTurn(() => code.some((line) => line.includes(double) || line.includes(single)));
  return isQuoted || (await searchWord(tree, name, { ...claim, kind: "symbol" })) !== undefined;
}

async function isIgnored(tree: Tree, path: string): Promise<boolean> {
  const parts = path.split("/");
  for (let depth = parts.length - 1; depth >= 0; depth--) {
    const file = await sourceAt(tree, [...parts.slice(0, depth), ".gitignore"].join("/"));
    const patterns =
      file?.source.lines.slice(0, MAX_IGNORE_LINES).filter((line) => /^[^#\s].{0,200}$/.test(line)) ?? [];
    const inner = parts.slice(depth).join("/");
    // A folder of ignored files is in no commit.
    if (patterns.some((line) => line.replace(/^\//, "").startsWith(`${inner}/`))) return true;
    const matches = (globs: string[]) => inTurn(() => matchesSensitiveGlob(inner, globs));
    if (await matches(patterns.filter((line) => line.startsWith("!")).map((line) => line.slice(1)))) return false;
    if (await matches(patterns.filter((line) => !line.startsWith("!")))) return true;
  }
  return false;
}
