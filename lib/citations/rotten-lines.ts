import type { ClaimedName } from "../domain/citation.ts";
import type { CodeReader } from "./reader.ts";
import { linesIn, readSource } from "./source.ts";
import { isFound } from "./track.ts";
import { type Examination, findingsInDoubt } from "./verify.ts";

/** A cited line that names something which the repository has lost. */
export interface RottenLine {
  path: string;
  line: number;
  claim: ClaimedName;
  /** The doubt's state and reason. */
  state: string;
  reason: string;
  /** The files that it mentions. */
  paths: string[];
}

export async function rottenLinesOf(reader: CodeReader, examination: Examination): Promise<RottenLine[]> {
  const rotten: RottenLine[] = [];
  for (const { tracked, doubts } of findingsInDoubt(examination)) {
    const source = isFound(tracked) && tracked.range && (await readSource(reader, tracked.path, tracked.entry.id));
    if (!source || !tracked.range) continue;
    for (const { name: claim, state, text: reason, paths } of doubts) {
      const offset = claim ? linesIn(source.lines, tracked.range).findIndex((line) => line.includes(claim.name)) : -1;
      const { path, range } = tracked;
      if (claim && offset >= 0)
        rotten.push({ path, line: range.start + offset, claim, state, reason, paths: [path, claim.path, ...paths] });
    }
  }
  return rotten;
}
