import { readFrontMatter } from "./front-matter.ts";
import { formatNames, malformed } from "./record.ts";

// Any text passes for a rule file, so what is mostly something else must not get that far.

const SAMPLE_LINES = 300;
const MAX_LINE_CHARACTERS = 500;

const signs = {
  "a log": [
    /^\W{0,2}(?:\d{2,4}[-/]\d\d[-/]\d{2,4}[T ,]+|[A-Z][a-z]{2} +\d+ )?\d\d:\d\d:\d\d/,
    /^\W{0,2}\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^\d+(?:\.\d+){3} \S+ \S+ \[/,
    /^\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b|^npm (?:ERR!|WARN|error|warn) |^\s+at \S.*:\d+\)?$/,
  ],
  "HTML or XML": [
    /^\s*<\/?(?:head|body|title|meta|link|script|style|div|span|p|h[1-6]|[uo]l|li|a|table|t[rdh]|section|nav|form)[\s>]/i,
    /^\s*<([\w:-]{1,40})[^>]*>\S*<\/\1>$/,
  ],
  "YAML or other settings": [
    /^[a-z_][\w.-]*:(?: +(?:["'[{].*|\S+(?: \S+){0,2}))?$/,
    /^\s+(?:- )?[a-z_][\w./-]*:(?: |$)|^\s+[A-Z][\w.-]*:(?: \S+)?$/,
    /^\[[\w. "-]+\]$|^[\w.-]+ ?= ?\S/,
  ],
  "source code": [
    /^\s*(?:\/\/|#include\b|#define\b|[})\]]+(?:[;,][;,)]*)?$)|[{[(]$|(?:[)\]"']|^\s*[a-z]\S*(?: \S+){0,2});$/,
    /^\s*(?:[a-z][\w<>[\]]* ){0,3}[\w.$[\]]+(?:: \S+)? ?[-+:]?= ?\S|^\s*(?:await )?[\w.$]+\(.*\)[,;]?$/,
    /^\s*(?:import [\w.{"'*(](?:\S*$|.* (?:from|as) )|from \S+ import |package \S+$|(?:def|class|func|fn) \w+(?:[(:<]| <|$))/,
    /^\s+(?:return|if|else|elif|for|while|try|except|raise|pass|puts)\b|^\s*(?:end|fi|done)$/,
    /^(?:SELECT|FROM|WHERE|INSERT INTO|CREATE TABLE|ALTER TABLE|RUN|COPY|WORKDIR|CMD) .*[a-z*]|^(?:echo|cd) \S/,
  ],
  "a table": [/\S\t|[^\s\d][,;|]\S|\d[,;|](?!\d{3}\b)\S|^[^\s,;]+(?: [^\s,;]+)?[,;]$/],
};

type Kind = keyof typeof signs;
interface Line {
  number: number;
  text: string;
}

/** `sample` is the start of a file that is neither JSON nor a table of learnings. */
export function refuseOtherFormats(sample: string): void {
  if (/^\s*<(?:\?xml|!doctype|html|svg)/i.test(sample)) throw noKnownFormat("It looks like HTML or XML.");
  if (/^\s*(?:#!\/|<\?php)/.test(sample)) throw noKnownFormat("It looks like source code.");
  const { length } = readFrontMatter(sample);
  if (/^(?:globs|applyTo|alwaysApply)\s*:/im.test(sample.slice(0, length))) return;

  const lines = [...linesOutsideCode(sample, length)];
  const isTable = isSpacedTable(lines);
  const foreign = lines.flatMap((line) => {
    const kind = isTable ? "a table" : kindOf(line.text);
    return kind ? [{ ...line, kind }] : [];
  });
  const prose = isTable ? [] : lines.filter(({ text }) => !kindOf(text) && isProse(text));
  // One odd line among others proves nothing.
  if (foreign.length <= prose.length || (foreign.length === 1 && lines.length > 1)) return;
  const [commonest] = Object.keys(signs)
    .map((name) => foreign.filter(({ kind }) => kind === name))
    .sort((a, b) => b.length - a.length);
  const { kind, number } = commonest?.[0] ?? {};
  throw noKnownFormat(
    kind === "a table"
      ? `Line ${number} starts a table that has no Learning column. Add the header row, or correct it.`
      : `Line ${number} looks like ${kind}.`,
  );
}

function noKnownFormat(cause: string) {
  return malformed(`The file is in no known format. ${cause} Known formats: ${Object.values(formatNames).join(", ")}.`);
}

function kindOf(text: string): Kind | undefined {
  // A bullet may quote anything. Only YAML has bullets too, and indents them.
  if (/^\s*(?:[-*+•>]|\d+[.)])\s/.test(text))
    return /^\s+- [a-z_][\w-]*: /.test(text) ? "YAML or other settings" : undefined;
  return (Object.keys(signs) as Kind[]).find((kind) => signs[kind].some((sign) => sign.test(text)));
}

/** A single word, a lone tag or `- name: value` could stand in any kind of file. */
function isProse(text: string): boolean {
  return !/^\s*(?:<[^>]*>$|- [a-z_][\w-]*: )/.test(text) && /\p{L}[^\s\p{L}]*\s+[^\s\p{L}]*\p{L}|\p{Lo}{4}/u.test(text);
}

/** "name, email" has spaces as a sentence does, and shows by a header of single words and rows of equal width. */
function isSpacedTable([header, ...rows]: Line[]): boolean {
  const separator = /^"?\w+"?(?:( ?[,;|]) ?"?\w+"?)+$/.exec(header?.text ?? "")?.[1]?.trim();
  if (!header || !separator || rows.length === 0) return false;
  const widthOf = ({ text }: Line) => text.replace(/"[^"]*"/g, "").split(separator).length;
  return rows.every((row) => widthOf(row) === widthOf(header));
}

/** Without Markdown's examples and tables, long comments, and `#` lines, which are headings and comments alike. */
function* linesOutsideCode(sample: string, from: number): Generator<Line> {
  const skipped = sample.slice(0, from).split("\n").length;
  let closer = "";
  let isAfterProse = false;
  let mayBeExample = false;
  for (const [index, written] of sample.slice(from).split("\n", SAMPLE_LINES).entries()) {
    const line = written.slice(0, MAX_LINE_CHARACTERS).trimEnd();
    const opener = /^\s*(`{3,}(?=[^`]*$)|~{3,}|<!--|\/\*(?=[\s*]|$)|""")/.exec(line);
    if (closer) {
      if (written.includes(closer)) closer = "";
    } else if (opener?.[1]) {
      closer = { "<!--": "-->", "/*": "*/" }[opener[1]] ?? opener[1];
      if (written.includes(closer, opener[0].length)) closer = "";
    } else if (line === "") mayBeExample ||= isAfterProse;
    else if (!(mayBeExample && /^(?: {4}|\t)/.test(line)) && !/^\s*(?:#+(?:\s|$)|\||---)/.test(line)) {
      const text = line.replace(/`[^`]+`/g, "code");
      [isAfterProse, mayBeExample] = [!kindOf(text) && (isProse(text) || text.endsWith(":")), false];
      yield { number: skipped + index, text };
    }
  }
}
