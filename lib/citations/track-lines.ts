import { inSlices, type Work } from "../base/work.ts";
import { type Excerpt, type LineRange, SECRET_MASK } from "../domain/citation.ts";
import { bestCopy, countCopies, isRecognizable, locateCopy, sharedNeighbours, standsAlone } from "./copies.ts";
import { type Edit, editAmong, editInFile, editInOtherFile, editInPlace, SIMILAR_ELSEWHERE } from "./match-edits.ts";
import { type Home, homeLeftBehind } from "./owners.ts";
import type { TextFile } from "./reader.ts";
import { indexes } from "./similarity.ts";
import { hasWord, isWithin, lineKey, type Origin, type Source, sourceOf } from "./source.ts";

/** The counterpart of cited lines in one file. */
export interface Match extends Edit {
  same: boolean;
}

/** An edit this close, in the cited code's place, is the cited code, even if a copy of the original turned up elsewhere. */
export const CONVINCING_EDIT = 0.6;
/** Code elsewhere must be this much closer to be preferred to a doubtful edit in place. */
const CLEAR_LEAD = 0.15;
/** A short line shares little more than its key with its edit, and its own block vouches for the rest. */
const SIMILAR_AT_HOME = 0.5;

export const copyAt = (range: LineRange): Match => ({ range, similarity: 1, same: true });

export function closer<Found extends Edit>(nearer: Found | null, further: Found | null): Found | null {
  return further && (!nearer || further.similarity > nearer.similarity + CLEAR_LEAD) ? further : nearer;
}

/** Looks for cited lines in another version of their own file. */
export function* matchInSameFile(origin: Origin, target: Source): Work<Match | null> {
  const match = yield* matchByDiff(origin, target);
  const home = homeLeftBehind(origin, target, match?.range);
  if (!home) return match;
  const atHome = yield* matchAtHome(origin, target, home);
  return atHome ?? (standsAlone(origin) ? match : null);
}

/** Looks only at what the cited code's own block holds, leaving out the lines that stood beside it. */
function* matchAtHome(origin: Origin, target: Source, { before, after }: Home): Work<Match | null> {
  const copy = yield* bestCopy(origin, target, ({ start }) => Number(isWithin(after, start - 1)));
  const isUnderOwner = copy && isWithin(after, copy.start - 1);
  const beside = new Set(
    indexes(before.start - 1, before.end)
      .filter((index) => !isWithin(origin.range, index))
      .map((index) => origin.source.hashes[index]),
  );
  const isFree = (index: number) =>
    isWithin(after, index) && !(hasWord(target.lines[index]) && beside.has(target.hashes[index]));
  if (isUnderOwner && isFree(copy.start - 1)) return copyAt(copy);
  const edit = yield* editAmong(origin, target, isFree, standsAlone(origin) ? SIMILAR_ELSEWHERE : SIMILAR_AT_HOME);
  return edit && { ...edit, same: false };
}

function* matchByDiff(origin: Origin, target: Source): Work<Match | null> {
  const copy = yield* locateCopy(origin, target);
  if (copy?.inPlace) return copyAt(copy.range);
  const inPlace = yield* editInPlace(origin, target);
  const convinces = inPlace !== null && inPlace.similarity >= CONVINCING_EDIT;
  if (copy && !(convinces && (yield* isNewText(origin, target, inPlace.range)))) return copyAt(copy.range);
  const edit = convinces || !standsAlone(origin) ? inPlace : closer(inPlace, yield* editInFile(origin, target));
  return edit && { ...edit, same: false };
}

/** False for lines that only changed places with the cited ones. */
function* isNewText(origin: Origin, target: Source, range: LineRange): Work<boolean> {
  const found = { ...origin, source: target, range };
  return (yield* countCopies(found, target)) > (yield* countCopies(found, origin.source));
}

/** Looks for cited lines among what another file has gained since `earlier`. */
export function* matchInOtherFile(origin: Origin, target: Source, earlier: Source | null): Work<Match | null> {
  const copy = yield* bestCopy(origin, target, (range) => sharedNeighbours(origin.source, origin.range, target, range));
  if (copy) {
    const isNew = !earlier || (yield* countCopies(origin, target)) > (yield* countCopies(origin, earlier));
    if (isNew && isRecognizable(origin, target, copy)) return copyAt(copy);
  }
  const edit = !copy && standsAlone(origin) ? yield* editInOtherFile(origin, target, earlier) : null;
  return edit && { ...edit, same: false };
}

/** Stands in for a file that git no longer has. A masked line takes the text of the line in `target` that it fits. */
export async function excerptSource(
  excerpt: Excerpt,
  path: string,
  target?: TextFile,
): Promise<Pick<Origin, "source" | "range">> {
  const unmask = (line: string) => {
    if (!line.includes(SECRET_MASK)) return line;
    const [head = "", ...rest] = lineKey(line).split(SECRET_MASK);
    const firstWord = /\w+/.exec(line)?.[0] ?? "";
    const fits = (key: string) => head !== "" && key.startsWith(head) && key.endsWith(rest.at(-1) ?? "");
    return target?.lines.find((candidate) => candidate.includes(firstWord) && fits(lineKey(candidate))) ?? line;
  };
  const lines = [...excerpt.before, ...excerpt.lines, ...excerpt.after].map(unmask);
  return {
    source: await inSlices(sourceOf({ lines }, path)),
    range: { start: excerpt.before.length + 1, end: excerpt.before.length + excerpt.lines.length },
  };
}
