import { inSlices, inTurn, memoized } from "../../base/work.ts";
import { isDocument } from "../../citations/comments.ts";
import { holdsName } from "../../citations/names.ts";
import type { HistoryReader, LineOrigin } from "../../citations/reader.ts";
import type { ClaimedName } from "../../domain/citation.ts";
import type { Rule } from "../../formats/rules/read-rules.ts";
import { findMention } from "./find-mention.ts";
import type { InstructionFile } from "./instruction-files.ts";
import { type Mention, mentionsOf } from "./mentions.ts";

/** How many edits of a line are looked through for the one that first wrote a name. */
const MAX_EDITS = 4;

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
    if (mention.kind === "word") await reader.searchAhead(commit, await wordsIn(file));
    const text = file.lines[rule.range.start - 1 + mention.line] as string;
    const claim =
      (await findMention({ reader, commit }, mention, file.path)) ??
      (await findAsWritten(reader, commit, file, mention, text));
    if (!claim) continue;
    // A link and its text often name the same file.
    const key = `${mention.line} ${claim.kind === "path" ? claim.path : claim.name}`;
    if (!claims.has(key)) claims.set(key, { ...claim, line: mention.line });
  }
  return [...claims.values()];
}

/** Rewrapping or rewording a line makes blame name a later commit, so earlier versions that had the name count too. */
async function findAsWritten(
  reader: HistoryReader,
  commit: string,
  file: InstructionFile,
  mention: Mention,
  text: string,
) {
  let version: LineOrigin["previous"] = { commit, path: file.path };
  for (let edits = 0; version && edits < MAX_EDITS; edits++) {
    const origin = await originOf(reader, version, mention.name, text);
    if (!origin) break;
    if (mention.kind === "word") await reader.searchAhead(origin.commit, await missingWords(reader, commit, file));
    const claim = await findMention({ reader, commit: origin.commit }, mention, file.path);
    if (claim) return { ...claim, since: origin.commit };
    version = origin.previous;
  }
  return undefined;
}

async function missingWords(reader: HistoryReader, commit: string, file: InstructionFile): Promise<string[]> {
  const missing = [];
  for (const name of await wordsIn(file)) if ((await reader.search(commit, name)).every(isDocument)) missing.push(name);
  return missing;
}

/** Blames the line of a file's version that has this text, or else the first that has the name. */
async function originOf(
  reader: HistoryReader,
  { commit, path }: { commit: string; path: string },
  name: string,
  text: string,
) {
  const entry = await reader.entry(commit, path);
  const file = entry?.kind === "file" ? await reader.text(entry.id) : "binary";
  if (typeof file === "string") return undefined;
  const same = file.lines.indexOf(text);
  const index = same >= 0 ? same : await inTurn(() => file.lines.findIndex((line) => holdsName(line, name)));
  return index < 0 ? undefined : (await reader.blame(commit, path))[index];
}
