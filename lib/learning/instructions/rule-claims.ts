import { inSlices, memoized } from "../../base/work.ts";
import { isDocument } from "../../citations/comments.ts";
import type { HistoryReader } from "../../citations/reader.ts";
import type { ClaimedName } from "../../domain/citation.ts";
import type { Rule } from "../../formats/rules/read-rules.ts";
import { findMention, isFarFetched, isOwn } from "./find-mention.ts";
import type { InstructionFile } from "./instruction-files.ts";
import { commitsThatWrote } from "./line-history.ts";
import { type Mention, mentionsOf } from "./mentions.ts";

const mentionsIn = memoized((file: InstructionFile) => memoized((rule: Rule) => inSlices(mentionsOf(file, rule))));

/** The identifiers that a file's rules name, for `searchAhead`. */
export const wordsIn = memoized(async (file: InstructionFile) => {
  const words = new Set<string>();
  for (const rule of file.rules)
    for (const { kind, name } of await mentionsIn(file)(rule)) if (kind === "word") words.add(name);
  return [...words];
});

/**
 * The names that a rule claims: those that exist at `commit`, and those that existed when their line was written and
 * are gone. A name that never existed is an example, or belongs to another project.
 */
export async function claimsOfRule(
  reader: HistoryReader,
  commit: string,
  file: InstructionFile,
  rule: Rule,
): Promise<ClaimedName[]> {
  const claims = new Map<string, ClaimedName>();
  for (const mention of await mentionsIn(file)(rule)) {
    const claim = await claimOf(reader, commit, file, rule, mention);
    if (!claim) continue;
    // A link and its text often name the same file.
    const key = `${mention.line} ${claim.kind === "path" ? claim.path : claim.name}`;
    if (!claims.has(key)) claims.set(key, { ...claim, line: mention.line });
  }
  return [...claims.values()];
}

async function claimOf(
  reader: HistoryReader,
  commit: string,
  file: InstructionFile,
  rule: Rule,
  mention: Mention,
): Promise<ClaimedName | undefined> {
  const now = { reader, commit };
  if (mention.kind === "word") await reader.searchAhead(commit, await wordsIn(file));
  const found = await findMention(now, mention, file.path);
  const standing = found && (await isOwn(now, now, found)) ? found : undefined;
  // After `cd`, a name may be meant from any folder.
  if (found && (/\bcd /.test(rule.text) || !(await isFarFetched(now, found, file.path)))) return standing;

  const text = file.lines[rule.range.start - 1 + mention.line] as string;
  for await (const since of commitsThatWrote(reader, { commit, path: file.path }, mention.name, text)) {
    const then = { reader, commit: since, lostBy: commit };
    if (mention.kind === "word") await reader.searchAhead(since, await missingWords(reader, commit, file));
    const old = await findMention(then, mention, file.path);
    if (!old) continue;
    if (found && (await isFarFetched(then, old, file.path))) break;
    return (await isOwn(then, now, old)) ? { ...old, since } : undefined;
  }
  return standing;
}

async function missingWords(reader: HistoryReader, commit: string, file: InstructionFile): Promise<string[]> {
  const missing = [];
  for (const name of await wordsIn(file)) if ((await reader.search(commit, name)).every(isDocument)) missing.push(name);
  return missing;
}
