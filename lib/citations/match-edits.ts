import type { Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { type Alignment, align, heaviestPairs, hunkAround, type Stretch } from "./align.ts";
import { blockEndOf, withBalancedBrackets } from "./bounds.ts";
import { best, indexes, Likeness, lineTokens, rangeTokens } from "./similarity.ts";
import { comparedLines, hasWord, isBlank, isWithin, type Origin, type Source } from "./source.ts";
import { closestWindow, type IsFree } from "./window.ts";

export interface Edit {
  range: LineRange;
  similarity: number;
}

/** Below these, code in the cited code's place is other code, not an edit of it. */
const SIMILAR_LINE = 0.3;
const SIMILAR_IN_PLACE = 0.35;
/** Away from its place, code must be much more alike. */
export const SIMILAR_ELSEWHERE = 0.62;
const SIMILAR_LINE_ELSEWHERE = 0.7;
const UNMISTAKABLE = 0.93;

const MAX_HUNK_LINES = 60;
const MAX_GROWTH_LINES = 12;

/** What the lines in the cited code's place were edited into, going by the diff. */
export function* editInPlace(origin: Origin, target: Source): Work<Edit | null> {
  const alignment = yield* align(origin.source, target);
  const own = comparedLines(origin, origin.source);
  const theirs = comparedLines(origin, target);
  const cited = indexes(origin.range.start - 1, origin.range.end).filter((index) => !isBlank(origin.source, index));
  const counterparts = new Map(cited.map((index) => [index, alignment.forward[index] as number]));
  // Only the edges decide the range, so only their hunks are paired up line by line.
  const unmatchedEdges = [cited[0], cited.at(-1)].filter(
    (index) => index !== undefined && counterparts.get(index) === -1,
  ) as number[];
  for (const edge of unmatchedEdges) {
    if (counterparts.get(edge) !== -1) continue;
    yield;
    for (const [from, to] of pairEditedLines(origin, target, clipped(hunkAround(alignment, edge), edge))) {
      if (counterparts.has(from)) counterparts.set(from, to);
    }
  }
  const pairs = [...counterparts].filter(([, to]) => to >= 0);
  const telling = pairs.filter(([from, to]) => hasWord(own[from]) && hasWord(theirs[to]));
  if (telling.length === 0) return null;

  // A brace or a comment at the edge counts only if it is still next to the rest.
  let start = Math.min(...telling.slice(0, 5).map(([, to]) => to + 1));
  let end = Math.max(...telling.slice(-5).map(([, to]) => to + 1));
  const isNear = (gap: number) => gap > 0 && gap <= MAX_GROWTH_LINES;
  for (const [, to] of pairs) if (isNear(to + 1 - end)) end = to + 1;
  for (const [, to] of pairs.reverse()) if (isNear(start - to - 1)) start = to + 1;
  const edit = fitted(origin, target, { start, end }, freeLines(origin, target, alignment));
  return edit.similarity >= SIMILAR_IN_PLACE ? edit : null;
}

/** The part of a large hunk that lies at about the same depth as one of its lines. */
function clipped([aFrom, aTo, bFrom, bTo]: Stretch, index: number): Stretch {
  const around = (from: number, to: number, middle: number) => {
    const first = Math.max(from, Math.min(middle - MAX_HUNK_LINES / 2, to - MAX_HUNK_LINES));
    return [first, Math.min(to, first + MAX_HUNK_LINES)] as const;
  };
  const opposite = bFrom + Math.round(((index - aFrom) / (aTo - aFrom)) * (bTo - bFrom));
  return [...around(aFrom, aTo, index), ...around(bFrom, bTo, opposite)];
}

/** All of a hunk's lines compete, so that an edit of a similar neighbour is not taken for the cited line's. */
function pairEditedLines(origin: Origin, target: Source, hunk: Stretch) {
  const theirs = lineTokens(comparedLines(origin, target));
  const own = lineTokens(comparedLines(origin, origin.source));
  const likenesses = indexes(hunk[0], hunk[1]).map((index) => new Likeness(own(index)));
  return heaviestPairs(hunk, (from, to) => {
    const score = (likenesses[from - hunk[0]] as Likeness).scoreWith(theirs(to));
    return score >= SIMILAR_LINE ? score * score : 0;
  });
}

function freeLines(origin: Origin, target: Source, { backward }: Alignment): IsFree {
  return (index) =>
    (backward[index] as number) < 0 ||
    isWithin(origin.range, backward[index] as number) ||
    !hasWord(target.lines[index]);
}

/** The cited code, edited and moved within its file. */
export function* editInFile(origin: Origin, target: Source): Work<Edit | null> {
  const alignment = yield* align(origin.source, target);
  const edit = yield* editAmong(origin, target, freeLines(origin, target, alignment));
  const isRival = (index: number) => (alignment.forward[index] as number) < 0 && !isWithin(origin.range, index);
  return edit && !(yield* isCloserTo(origin.source, isRival, origin, target, edit)) ? edit : null;
}

/** The cited code, edited, among the lines that another file has gained. */
export function* editInOtherFile(origin: Origin, target: Source, earlier: Source | null): Work<Edit | null> {
  const alignment = earlier && (yield* align(earlier, target));
  const isNew = (index: number) =>
    !alignment || (alignment.backward[index] as number) < 0 || !hasWord(target.lines[index]);
  const isOneLine = origin.range.start === origin.range.end;
  const edit = yield* editAmong(origin, target, isNew, isOneLine ? SIMILAR_LINE_ELSEWHERE : SIMILAR_ELSEWHERE);
  if (!edit) return null;
  const isLost = (index: number) => (alignment?.forward[index] as number) < 0;
  if (earlier && (yield* isCloserTo(earlier, isLost, origin, target, edit))) return null;
  return (yield* isCloserTo(origin.source, (index) => !isWithin(origin.range, index), origin, target, edit))
    ? null
    : edit;
}

/** The free lines that are most like the cited code, if they are alike enough. */
export function* editAmong(
  origin: Origin,
  target: Source,
  isFree: IsFree,
  least = SIMILAR_ELSEWHERE,
): Work<Edit | null> {
  const window = yield* closestWindow(origin, target, isFree);
  // Fitting the edges may yet make up a little.
  if (!window || window.similarity < least - 0.15) return null;
  const edit = fitted(origin, target, window.range, isFree);
  return edit.similarity >= least ? edit : null;
}

/** What was found may be an edit of other code, which it resembles more than it does the cited code. */
function* isCloserTo(rivals: Source, isRival: IsFree, origin: Origin, target: Source, edit: Edit): Work<boolean> {
  if (edit.similarity >= UNMISTAKABLE) return false;
  const isFree = (index: number) => isRival(index) || !hasWord(rivals.lines[index]);
  const rival = yield* closestWindow({ ...origin, source: target, range: edit.range }, rivals, isFree);
  return rival !== null && rival.similarity > edit.similarity;
}

/** Settles where the counterpart begins and ends. */
function fitted(origin: Origin, target: Source, rough: LineRange, isFree: IsFree): Edit {
  const own = comparedLines(origin, origin.source);
  const theirs = comparedLines(origin, target);
  const likeness = new Likeness(rangeTokens(own, origin.range));
  const scoreOf = (range: LineRange) => likeness.scoreWith(rangeTokens(theirs, range));
  const range =
    asBlock(origin, target, rough, scoreOf) ??
    withBalancedBrackets(origin, target, grown(origin, target, rough, isFree));
  // Code that was added inside the range does not make the cited code any less present.
  const { score, coverage } = likeness.add(rangeTokens(theirs, range));
  return { range, similarity: Math.max(score, coverage * 0.7) };
}

/** Of the blocks that begin near or around the rough range, the one most like the cited block and its heading. */
function asBlock(
  origin: Origin,
  target: Source,
  rough: LineRange,
  scoreOf: (range: LineRange) => number,
): LineRange | null {
  const endOf = blockEndOf(origin);
  if (!endOf) return null;
  const heading = new Likeness(lineTokens(origin.source.code)(origin.range.start - 1));
  const at = lineTokens(target.code);
  const reach = Math.min(origin.range.end - origin.range.start + 20, 60);
  const blocks = indexes(Math.max(1, rough.start - reach), Math.min(rough.end, rough.start + 6) + 1)
    .map((start) => ({ start, headingScore: heading.scoreWith(at(start - 1)) }))
    .filter(
      ({ start, headingScore }) =>
        hasWord(target.code[start - 1]) && (headingScore >= SIMILAR_LINE || start === rough.start),
    )
    .sort(
      (a, b) => b.headingScore - a.headingScore || Math.abs(a.start - rough.start) - Math.abs(b.start - rough.start),
    )
    .slice(0, 8)
    .flatMap(({ start, headingScore }) => {
      const end = endOf(target.code, start);
      return end && end >= rough.start ? [{ range: { start, end }, headingScore }] : [];
    });
  const likeliest = best(blocks, ({ range, headingScore }) => scoreOf(range) + headingScore / 2);
  return likeliest && likeliest.score >= scoreOf(rough) * 0.9 ? likeliest.item.range : null;
}

/** Takes in free lines at either end for as long as they add to the likeness, as the parts of a wrapped line do. */
function grown(origin: Origin, target: Source, rough: LineRange, isFree: IsFree): LineRange {
  const theirs = comparedLines(origin, target);
  const likeness = new Likeness(rangeTokens(comparedLines(origin, origin.source), origin.range)).add(
    rangeTokens(theirs, rough),
  );
  const at = lineTokens(theirs);
  const takes = (index: number) => {
    if (index < 0 || index >= theirs.length || !isFree(index) || !hasWord(theirs[index])) return false;
    return likeness.scoreWith(at(index)) > likeness.score && Boolean(likeness.add(at(index)));
  };
  let { start, end } = rough;
  while (end - rough.end < MAX_GROWTH_LINES && takes(end)) end++;
  while (rough.start - start < MAX_GROWTH_LINES && takes(start - 2)) start--;
  return { start, end };
}
