import type { Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { bestCopy, standsAlone } from "./copies.ts";
import { editInOtherFile } from "./match-edits.ts";
import { lineKey, linesIn, type Origin, type Source } from "./source.ts";
import { copyAt, type Match, matchInSameFile } from "./track-lines.ts";

/** A short line that came with its surroundings is known by them: the same line under another key is not it. */
function isKnownByContext(origin: Origin): boolean {
  const { source, range } = origin;
  return source.lines.length > range.end - range.start + 1 && !standsAlone(origin);
}

/** The snippet's own code in a file. */
export function* copyOfSnippet(origin: Origin, target: Source, nearLine: number): Work<LineRange | null> {
  if (!isKnownByContext(origin)) return yield* bestCopy(origin, target, (copy) => -Math.abs(copy.start - nearLine));
  const match = yield* matchInSameFile(origin, target);
  return match?.same ? match.range : null;
}

/** Looks for an unpushed snippet, which may have been formatted, commented or edited on its way to the commit. */
export function* matchSnippet(origin: Origin, target: Source, nearLine: number): Work<Match | null> {
  const copy = yield* copyOfSnippet(origin, target, nearLine);
  if (copy) return copyAt(copy);
  const edit = yield* isKnownByContext(origin)
    ? matchInSameFile(origin, target)
    : editInOtherFile(origin, target, null);
  return edit && (isSameCode(origin, target, edit.range) ? copyAt(edit.range) : { ...edit, same: false });
}

function isSameCode({ source, range, isCode }: Origin, target: Source, found: LineRange): boolean {
  const agree = (view: "lines" | "code") =>
    unformatted(linesIn(source[view], range)) === unformatted(linesIn(target[view], found));
  if (agree("lines")) return true;
  // Comments may be added, but not changed: the fact may rest on one.
  const kept = linesIn(target.lines, found).map(lineKey).join("");
  return isCode && agree("code") && linesIn(source.lines, range).every((line) => kept.includes(lineKey(line)));
}

function unformatted(lines: readonly string[]): string {
  return lines.join("").replace(/[\s;,'"`()]/g, "");
}
