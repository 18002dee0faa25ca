import type { LineRange } from "../domain/citation.ts";
import { indentOf } from "./source.ts";

const declaring = "function\\*?|def|fn|func|fun|class|interface|type|enum|struct|trait|module|model|const|let|var|val";

/** The lines of a function, class, constant, key or heading. In `Order.total`, `total` is sought inside `Order`. */
export function findSymbol(code: readonly string[], symbol: string): LineRange | null {
  const everything = { start: 1, end: code.length };
  const nested = () =>
    symbol
      .split(/\.|::/)
      .reduce<LineRange | null>((scope, name) => scope && findDefinition(code, name, scope), everything);
  return findDefinition(code, symbol, everything) ?? findHeading(code, symbol) ?? nested();
}

/** By the name that a link to the heading would use. */
function findHeading(code: readonly string[], anchor: string): LineRange | null {
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const index = code.findIndex((line) => /^#+\s/.test(line) && letters(line) === letters(anchor));
  return index < 0 ? null : { start: index + 1, end: lastLineOf(code, index) + 1 };
}

function findDefinition(code: readonly string[], name: string, scope: LineRange): LineRange | null {
  if (name === "") return null;
  const word = `(?<![\\w$-])${name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}(?![\\w$-])`;
  // From the surest sign of a definition to the least.
  const sources = [
    `\\b(?:${declaring})\\s+(?:\\([^)]*\\)\\s*)?${word}`,
    `^\\s*(?:[\\w$]+\\.)*["'\\[]?${word}["']?\\s*(?:[:=]|\\]\\s*$)`,
    `^\\s*(?!return|await|if|new|throw)(?:[\\w<>\\[\\],*&?]+\\s+)*${word}\\s*(?:=|(?:<.*>)?\\([^;]*$)`,
  ];
  // Not linear: they are tried only on lines of under 1,000 characters.
  const patterns = sources.map((source) => new RegExp(source));
  for (const pattern of patterns) {
    const lines = code.slice(scope.start - 1, scope.end);
    const hits = lines.flatMap((line, at) =>
      line.includes(name) && line.length < 1000 && pattern.test(line) ? [scope.start - 1 + at] : [],
    );
    const [outermost] = hits.sort((a, b) => indentOf(code[a]) - indentOf(code[b]));
    if (outermost !== undefined) return { start: outermost + 1, end: lastLineOf(code, outermost) + 1 };
  }
  return null;
}

/** A definition runs over what is indented under it, and the brackets that close it; a section, to the next heading. */
function lastLineOf(code: readonly string[], first: number): number {
  const isSection = /^(?:\[|#+\s)/.test(code[first] as string);
  const depth = indentOf(code[first]);
  let last = first;
  for (let index = first + 1; index < code.length; index++) {
    const line = code[index] as string;
    if (line.trim() === "") continue;
    const belongs = isSection
      ? line[0] !== code[first]?.[0]
      : indentOf(line) > depth || (indentOf(line) === depth && /^\s*(?:[)\]}{]|end\b)/.test(line));
    if (!belongs) break;
    last = index;
  }
  return last;
}
