import { inTurn, memoized } from "../../base/work.ts";
import { findNear, findPath, firstThatStands, searchWord } from "../../citations/claims.ts";
import type { FileChange } from "../../citations/reader.ts";
import type { Tree } from "../../citations/tree.ts";
import type { ClaimedName } from "../../domain/citation.ts";
import { isSensitivePath } from "../../domain/guard/sensitive-paths.ts";
import { nameOf } from "../sources.ts";
import type { Mention } from "./mentions.ts";

const MAX_MANIFESTS = 200;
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
      const files = await tree.reader.changes(null, tree.commit);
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
