import { inTurn } from "../base/work.ts";
import type { Anchor } from "../domain/citation.ts";
import { standsAlone } from "./copies.ts";
import { constantsIn } from "./definition.ts";
import { excerptPassage, type Passage, readPassage } from "./passage.ts";
import { saysTheOpposite } from "./polarity.ts";
import type { CodeReader } from "./reader.ts";
import { best, Likeness, tokensOf } from "./similarity.ts";
import { lineKey } from "./source.ts";
import { lastLineOf } from "./symbols.ts";
import { statesValue, termsOf, termsOfFact, valuesOf, valuesOfFact } from "./terms.ts";
import type { Found } from "./track.ts";
import { excerptSource } from "./track-lines.ts";

/** The key terms of an anchor that stand in none of the passages. */
export function lostTerms(anchor: Anchor, remaining: Passage[]): string[] {
  return [
    ...anchor.codeTerms.filter((term) => !remaining.some((passage) => passage.codeTerms.has(term))),
    ...anchor.proseTerms.filter((term) => !remaining.some((passage) => passage.terms.has(term))),
  ];
}

/**
 * `replicas: 3` in a new file of the same shape is not the billing service's line, if the fact and the old neighbours
 * said "billing" and nothing in or about the new file does.
 */
export async function isAboutSomethingElse(
  reader: CodeReader,
  fact: string,
  anchor: Anchor,
  found: Found,
): Promise<boolean> {
  if (!anchor.excerpt || found.path === anchor.path || found.entry.id === anchor.objectId) return false;
  if (standsAlone({ ...(await excerptSource(anchor.excerpt, anchor.path)), isCode: !anchor.prose })) return false;
  const around = termsOf([...anchor.excerpt.before, ...anchor.excerpt.after].join("\n"));
  const topics = [...termsOfFact(fact)].filter((term) => around.has(term));
  const file = topics.length > 0 && (await readPassage(reader, { ...found, range: null }));
  return topics.some((term) => file && !file.terms.has(term) && !termsOf(found.path).has(term));
}

/**
 * Whether an edit of the cited lines changed a value that the fact states, or made cited prose say the opposite.
 * `around` is the code that a value may have moved into.
 */
export async function contradicts(fact: string, anchor: Anchor, now: Passage, around = now.code): Promise<boolean> {
  if (!anchor.excerpt) return false;
  const then = await excerptPassage(anchor, anchor.excerpt);
  const keyTerms = new Set([...anchor.codeTerms, ...anchor.proseTerms]);
  const holdsKeyTerm = (text: string | undefined) => [...termsOf(text ?? "")].some((term) => keyTerms.has(term));
  return inTurn(() => {
    if (!anchor.prose) {
      if (!statesValue(fact)) return false;
      const valuesIn = (line: string) => (isVersion.test(line) ? asPrecise(fact, valuesOf(line)) : valuesOf(line));
      // Other values are incidental, unless the code has a stated one in another unit.
      const stated = valuesOfFact(fact);
      const cited = new Set(then.code.flatMap(valuesIn));
      const matters = (value: string) => stated.includes(value) || !stated.every((each) => cited.has(each));
      // The comment on a line can be what ties its value to the fact.
      const edits = rewrites(
        then.code,
        now.code,
        (line, index) => valuesOf(line).length > 0 && holdsKeyTerm(then.lines[index]),
      );
      return edits.some(({ old, closest }) => {
        const remaining = new Set(withItsValues(closest, around).flatMap(valuesIn));
        // A line that is left with no value at all has not got a wrong one.
        const isLost = (value: string) =>
          remaining.size > 0 || (stated.includes(value) && !around.flatMap(valuesIn).includes(value));
        return valuesIn(old).some((value) => matters(value) && !remaining.has(value) && isLost(value));
      });
    }
    const edits = rewrites(
      sentencesOf(then.lines),
      sentencesOf(now.lines),
      (sentence) => keyTerms.size === 0 || holdsKeyTerm(sentence),
    );
    return edits.some(
      (edit) =>
        saysTheOpposite(edit.old, edit.closest, keyTerms) ||
        (statesValue(fact) && holdsKeyTerm(edit.old) && changesValue(edit, valuesInProse)),
    );
  });
}

/** A line, with the lines that continue it and the definitions of the constants that it uses. */
function withItsValues(line: string, around: readonly string[]): string[] {
  const constants = constantsIn([line]);
  const definesConstant = (other: string) => constants.includes(constantsIn(other.split(/[=:]/, 1))[0] ?? "");
  const starts = [...around.keys()].filter(
    (index) => around[index] === line || definesConstant(around[index] as string),
  );
  return [
    line,
    ...starts.slice(0, MAX_REWRITES).flatMap((start) => around.slice(start, lastLineOf(around, start) + 1)),
  ];
}

/** Tells a version from a decimal, of which every digit counts: 5.5 seconds are not 5. */
const isVersion = /\d\.\d+\.\d|[\^~@]\d|\w:v?\d|[=<>]=\d|version/i;

/** Cuts each version to as much of it as the fact states: "React 18" holds from 18.2.0 to 18.3.1. */
function asPrecise(fact: string, values: string[]): string[] {
  const stated = [...termsOfFact(fact)].filter((term) => /^\d/.test(term)).sort((a, b) => b.length - a.length);
  return values.map((value) => stated.find((number) => `${value}.`.startsWith(`${number}.`)) ?? value);
}

/** In prose, "on" and "no" are seldom switches. */
function valuesInProse(sentence: string): string[] {
  return valuesOf(sentence.replace(/\b(?:no|yes|on(?! by default|\s*[.,;]|\s*$))\b/gi, ""));
}

function sentencesOf(lines: readonly string[]): string[] {
  return lines.join("\n").split(/(?<=[.!?;])\s+|\n\s*\n|\n(?=[^\S\n]*(?:[-+#|]|\d+\.)\s|\* )/);
}

/** An old line that did not survive, with the new line most like it and all the new lines. */
interface Rewrite {
  old: string;
  closest: string;
  fresh: string[];
}

const MAX_REWRITES = 100;
const MAX_FRESH_LINES = 300;

function rewrites(
  before: readonly string[],
  after: readonly string[],
  matters: (line: string, index: number) => boolean,
): Rewrite[] {
  // Counted, so that of two equal lines one can change while the other stays.
  const surplus = new Map<string, number>();
  for (const [lines, step] of [
    [before, 1],
    [after, -1],
  ] as const) {
    for (const key of lines.map(lineKey)) surplus.set(key, (surplus.get(key) ?? 0) + step);
  }
  const surplusOf = (line: string) => surplus.get(lineKey(line)) as number;
  const fresh = after.filter((line) => surplusOf(line) < 0).slice(0, MAX_FRESH_LINES);
  const tokens = new Map(fresh.map((line) => [line, tokensOf(line)]));
  const lost = before.filter((line, index) => surplusOf(line) > 0 && matters(line, index)).slice(0, MAX_REWRITES);
  return lost.flatMap((old) => {
    const likeness = new Likeness(tokensOf(old));
    const closest = best(tokens, ([, candidate]) => likeness.scoreWith(candidate));
    return closest ? [{ old, closest: closest.item[0], fresh }] : [];
  });
}

function changesValue({ old, closest, fresh }: Rewrite, valuesIn: (line: string) => string[]): boolean {
  // A formatter may have wrapped the value onto a line of its own.
  const values = valuesIn(closest).length >= valuesIn(old).length ? valuesIn(closest) : fresh.flatMap(valuesIn);
  const remaining = new Set(values);
  return valuesIn(old).some((value) => !remaining.has(value));
}
