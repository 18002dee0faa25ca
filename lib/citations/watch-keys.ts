import { crc32 } from "node:zlib";
import { inTurn } from "../base/work.ts";
import type { Citation } from "../domain/citation.ts";
import type { CodeReader, FileChange } from "./reader.ts";
import { best } from "./similarity.ts";
import { lineKey } from "./source.ts";
import type { Examination } from "./verify.ts";

// A fact is stored with keys for whatever could change its verdict, and a push is turned into keys of the same kinds.
// Only facts that share a key with the push are verified again, so its cost does not grow with the number of facts.

/** Cites a whole file or folder that is missing, and may come back under any name. */
const ANY_ADDED_FILE_KEY = "added";

export const pathKey = (path: string) => `path:${path}`;
export const pullKey = (pullNumber: number) => `pull:${pullNumber}`;
const textKey = (key: string) => `line:${crc32(key).toString(36)}`;

const wordsIn = (text: string) => text.match(/\w{3,100}/g) ?? [];
const wordKey = (word: string) => `word:${crc32(word).toString(36)}`;

export function watchKeysOfFact(citations: Citation[], { placements, findings, doubts }: Examination): string[] {
  const keys = citations.flatMap((citation, index) => {
    if (citation.type === "text") return [];
    const placement = placements[index];
    const isAway = placement?.status !== "intact" && placement?.status !== "moved";
    return [
      ...(placement ? [pathKey(placement.path)] : []),
      ...(findings[index]?.paths ?? []).map(pathKey),
      ...(citation.pullNumber ? [pullKey(citation.pullNumber)] : []),
      ...citation.anchors.flatMap(({ path, excerpt, claims, absent = [] }) => {
        const longest = best((excerpt?.lines ?? []).map(lineKey), (key) => key.length)?.item;
        const comeback = longest ? textKey(longest) : ANY_ADDED_FILE_KEY;
        return [
          pathKey(path),
          ...[...(claims?.names ?? []), ...absent].map((name) => pathKey(name.path)),
          ...(isAway ? [comeback] : []),
        ];
      }),
    ];
  });
  // A lost name may come back in any file.
  const absent = findings.flatMap((finding) => finding?.anchor.absent ?? []);
  const lost = [...absent, ...doubts.flatMap(({ name }) => name ?? [])].flatMap(
    ({ name }) => best(wordsIn(name), (word) => word.length)?.item ?? [],
  );
  return [...new Set([...keys, ...lost.map(wordKey)])];
}

/** The keys of the changed files and of the folders above them. */
export function pathKeysOfChanges(changes: { path: string }[]): string[] {
  const paths = changes.flatMap(({ path }) =>
    path.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/")),
  );
  return [...new Set(paths)].map(pathKey);
}

const MAX_CHANGED_FILES = 500;
const MAX_KEYS = 30_000;

/** Null for a push so large that every fact should be verified. */
export async function watchKeysOfPush(reader: CodeReader, changes: FileChange[]): Promise<string[] | null> {
  if (changes.length > MAX_CHANGED_FILES) return null;
  const linesOf = async (blobId: string | null) => {
    const file = blobId ? await reader.text(blobId) : "binary";
    return typeof file === "string" ? [] : file.lines;
  };
  const keys = new Set(pathKeysOfChanges(changes));
  for (const { path, before, after } of changes.filter((change) => change.after)) {
    if (!before) keys.add(ANY_ADDED_FILE_KEY);
    const old = await linesOf(before);
    const current = await linesOf(after);
    const earlier = await inTurn(() => new Set(old));
    const added = await inTurn(() => current.filter((line) => !earlier.has(line)));
    const words = await inTurn(() => new Set(wordsIn([before ? "" : path, ...added].join("\n"))));
    if (keys.size + added.length + words.size > MAX_KEYS) return null;
    for (const word of words) keys.add(wordKey(word));
    for (const key of await inTurn(() => added.map((line) => textKey(lineKey(line))))) keys.add(key);
  }
  return [...keys];
}
