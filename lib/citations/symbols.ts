import { memoized, type Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { indentOf, isWithin } from "./source.ts";

const LINES_PER_STEP = 2000;
const MAX_LINE_LENGTH = 1000;

const declaring = "function\\*?|def|fn|func|fun|class|interface|type|enum|struct|trait|module|model|const|let|var|val";

const declaration = new RegExp(String.raw`^(?:\w{1,20} ){0,4}(?:${declaring})\s`);

/** Whether a line declares something at the top level of its file. */
export const isDeclaration = (line: string) => declaration.test(line);

/** The lines of a function, class, constant, key or heading. In `Order.total`, `total` is sought inside `Order`. */
export function* findSymbol(code: readonly string[], symbol: string): Work<LineRange | null> {
  const everything = { start: 1, end: code.length };
  const whole = (yield* findDefinition(code, symbol, everything)) ?? (yield* findHeading(code, symbol));
  if (whole) return whole;
  // A TOML table has dots in its own name, and a Go method stands outside its type.
  const [, owner = "", member = ""] = /^(.{1,300})\.([^.]+)$/.exec(symbol) ?? [];
  const table = yield* findDefinition(code, owner);
  const key = table && (yield* findDefinition(code, member, table));
  if (key) return key;
  const method = (yield* linesWith(code, `${owner}) ${member}(`)).find(() => owner !== "");
  if (method !== undefined) return { start: method + 1, end: lastLineOf(code, method) + 1 };
  let scope: LineRange | null = everything;
  for (const name of symbol.split(/\.|::/)) scope &&= yield* findDefinition(code, name, scope);
  return scope;
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** By the name that a link to the heading would use. */
function* findHeading(code: readonly string[], anchor: string): Work<LineRange | null> {
  const letters = lettersOf(anchor);
  for (let index = 0; index < code.length; index++) {
    if (index % LINES_PER_STEP === 0) yield;
    const line = code[index] as string;
    if (line[0] === "#" && line.length < MAX_LINE_LENGTH && /^#+\s/.test(line) && lettersOf(line) === letters)
      return { start: index + 1, end: lastLineOf(code, index) + 1 };
  }
  return null;
}

const linesByName = memoized((_code: readonly string[]) => new Map<string, number[]>());

/** The indexes of the lines that hold this text. Cached with the file, since every verification asks again. */
export function* linesWith(code: readonly string[], name: string): Work<number[]> {
  const known = linesByName(code).get(name);
  if (known) return known;
  const found: number[] = [];
  for (let index = 0; index < code.length; index++) {
    if (index % LINES_PER_STEP === 0) yield;
    if ((code[index] as string).includes(name)) found.push(index);
  }
  linesByName(code).set(name, found);
  return found;
}

export function* findDefinition(
  code: readonly string[],
  name: string,
  scope = { start: 1, end: code.length },
): Work<LineRange | null> {
  const isCandidate = (index: number) => isWithin(scope, index) && (code[index] as string).length < MAX_LINE_LENGTH;
  const candidates = name === "" ? [] : (yield* linesWith(code, name)).filter(isCandidate);
  if (candidates.length === 0) return null;
  const word = `(?<![\\w$-])${name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}(?![\\w$-])`;
  // From the surest sign of a definition to the least.
  const sources = [
    `\\b(?:${declaring})\\s+(?:\\([^)]*\\)\\s*)?${word}`,
    `^\\s*(?:[\\w$]+\\.)*["'\\[]?${word}["']?\\s*(?:[:=]|\\]\\s*$)`,
    `^\\s*(?!return|await|if|new|throw)(?:[\\w<>\\[\\],*&?]+\\s+)*${word}\\s*(?:=|(?:<.*>)?\\([^;]*$)`,
  ];
  for (const source of sources) {
    // Not linear: it is tried only on lines of under 1,000 characters.
    const pattern = new RegExp(source);
    let outermost: number | undefined;
    for (const index of candidates) {
      yield;
      const line = code[index] as string;
      if (pattern.test(line) && (outermost === undefined || indentOf(line) < indentOf(code[outermost])))
        outermost = index;
    }
    if (outermost !== undefined) return { start: outermost + 1, end: lastLineOf(code, outermost) + 1 };
  }
  return null;
}

/** A definition runs over what is indented under it, and the brackets that close it; a section, to the next heading. */
export function lastLineOf(code: readonly string[], first: number): number {
  const isSection = /^(?:\[|#+\s)/.test(code[first] as string);
  const depth = indentOf(code[first]);
  // YAML does not indent a list under its key.
  const continues = /^\s*\w[^:]*:\s*$/.test(code[first] as string) ? /^\s*(?:[)\]}{]|- )/ : /^\s*(?:[)\]}{]|end\b)/;
  let last = first;
  for (let index = first + 1; index < code.length; index++) {
    const line = code[index] as string;
    if (line.trim() === "") continue;
    const belongs = isSection
      ? line[0] !== code[first]?.[0]
      : indentOf(line) > depth || (indentOf(line) === depth && continues.test(line));
    if (!belongs) break;
    last = index;
  }
  return last;
}
