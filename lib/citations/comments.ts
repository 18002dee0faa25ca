import type { Work } from "../base/work.ts";

// No pattern may scan far and then fail, or a file of its openers takes quadratic time. So an escaped quote opens nothing,
// and a regular expression or a block comment matches even if it is never closed.
const strings = String.raw`"(?<!\\")(?:\\.|[^"\\\n]){0,2000}"|'(?<!\\')(?:\\.|[^'\\\n]){0,2000}'`;
const template = String.raw`\x60(?<!\\\x60)(?:\\[\s\S]|[^\x60\\]){0,4000}\x60`;
const tripleQuoted = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;
const regexLiteral = String.raw`/(?<=[=(,:!&|?] ?/)(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]?|[^/\\\n[])+/?`;
const slashes = String.raw`//(?<![:\\]//).*`;
const block = String.raw`/\*[\s\S]*?(?:\*/|$)`;
const hash = String.raw`#(?<!\S#).*`;
const markup = String.raw`<!--[\s\S]*?(?:-->|$)`;

/** Matches literals, so as to step over them, and comments, which it captures. */
const syntax = (literals: string, ...comments: string[]) => new RegExp(`${literals}|(${comments.join("|")})`, "g");

const NOTHING = "(?!)";

const syntaxes: [extensions: string, syntax: RegExp][] = [
  ["js jsx mjs cjs ts tsx mts cts", syntax(`${strings}|${template}|${regexLiteral}`, slashes, block)],
  [
    "c h cc cpp cxx hpp hh m mm cs java kt kts scala groovy gradle go rs swift dart zig proto sol scss less jsonc json5 prisma",
    syntax(`${tripleQuoted}|${strings}|${template}`, slashes, block),
  ],
  ["css", syntax(strings, block)],
  ["php tf hcl nix", syntax(strings, slashes, block, String.raw`(?<!\S)#(?!\[).*`)],
  // A string that stands alone is how Python documents code, and how it comments out a block.
  [
    "py pyi",
    syntax(`(?="""|''')(?<!^[ \\t]*|\\n[ \\t]*)(?:${tripleQuoted})|(?!"""|''')(?:${strings})`, tripleQuoted, "#.*"),
  ],
  ["rb rake gemfile", syntax(strings, hash, String.raw`(?<![^\n])=begin[\s\S]*?(?:\n=end|$)`)],
  [
    "sh bash zsh fish toml r pl pm ex exs jl ps1 dockerfile cmake properties conf gitignore graphql bzl example",
    syntax(strings, hash),
  ],
  ["yml yaml", syntax(strings, hash)],
  ["mk makefile", syntax(strings, String.raw`#(?<!\S#).*|(?<=\t)[@-]+#.*`)],
  ["ini cfg editorconfig", syntax(NOTHING, String.raw`(?<!\S)[#;].*`)],
  ["sql", syntax(strings, "--.*", block)],
  ["lua hs elm", syntax(strings, String.raw`--\[\[[\s\S]*?(?:\]\]|$)`, String.raw`\{-[\s\S]*?(?:-\}|$)`, "--.*")],
  ["clj cljs el lisp scm", syntax(String.raw`"(?<!\\")(?:\\.|[^"\\\n])*"`, ";.*")],
  ["erl tex", syntax(strings, "%.*")],
  ["html htm xml svg csproj plist", syntax(NOTHING, markup)],
  // A rule that is struck through is as withdrawn as one that is commented out.
  ["md mdx mdc markdown", syntax(String.raw`\x60[^\x60\n]+\x60`, markup, "(?<!~)~~[^~]{1,2000}~~(?!~)")],
  ["vue svelte astro", syntax(strings, markup, slashes, block)],
  ["txt rst adoc json", syntax(NOTHING, NOTHING)],
];

const syntaxByExtension = new Map(
  syntaxes.flatMap(([extensions, pattern]) => extensions.split(" ").map((extension) => [extension, pattern] as const)),
);

/** In a language that is not listed, only the commonest marks count, and only after white space. */
const unlistedSyntax = syntax(strings, String.raw`(?<!\S)(?://|#(?!\w)).*`, String.raw`(?<!\S)${block}`);

function extensionOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("."), path.lastIndexOf("/")) + 1).toLowerCase();
}

const documentExtensions = new Set("md mdx mdc markdown txt rst adoc readme contributing".split(" "));

export function isDocument(path: string): boolean {
  return (
    documentExtensions.has(extensionOf(path)) && !/(?:requirements[^/]{0,255}|constraints|CMakeLists)\.txt$/.test(path)
  );
}

export function hasKnownExtension(path: string): boolean {
  return syntaxByExtension.has(extensionOf(path));
}

export function nestsByIndentation(language: RegExp): boolean {
  return language === syntaxByExtension.get("py") || language === syntaxByExtension.get("yml");
}

/** The same object for files whose comments are written alike. */
export function languageOf(path: string): RegExp {
  return syntaxByExtension.get(extensionOf(path)) ?? unlistedSyntax;
}

/** Longer lines are generated or minified, and are left as they are. */
const MAX_LINE_LENGTH = 10_000;
const MATCHES_PER_STEP = 2000;
const CHARACTERS_PER_STEP = 100_000;

const isOverlong = (line: string) => line.length > MAX_LINE_LENGTH;

/** How each block comment opens and closes, and what is left of an opener that means nothing. */
const blockMarks = [
  ["/*", "*/", "_*"],
  ["<!--", "-->", "_!--"],
  ["=begin", "\n=end", "_begin"],
  ["--[[", "]]", "--_["],
  ["{-", "-}", "_-"],
] as const;

/** An opener after the last closer is ordinary text, as in a glob or in an excerpt that was cut short. */
function* withoutUnclosedOpeners(whole: string): Work<string> {
  let text = whole;
  for (const [opener, closer, inert] of blockMarks) {
    yield;
    if (!text.includes(opener)) continue;
    const from = Math.max(0, text.lastIndexOf(closer) - opener.length + 1);
    if (!text.includes(opener, from)) continue;
    const parts = [text.slice(0, from)];
    for (let start = from; start < text.length; ) {
      const end = text.indexOf("\n", start + CHARACTERS_PER_STEP) + 1 || text.length;
      parts.push(text.slice(start, end).replaceAll(opener, inert));
      start = end;
      yield;
    }
    text = parts.join("");
  }
  return text;
}

export function* withoutComments(lines: readonly string[], language: RegExp): Work<string[]> {
  const scanned = lines.some(isOverlong) ? lines.map((line) => (isOverlong(line) ? "" : line)) : lines;
  yield;
  const text = yield* withoutUnclosedOpeners(scanned.join("\n"));
  const code = lines.slice();
  const cursor = { position: 0, line: 0, lineStart: 0 };
  do yield;
  while (blankComments(text, scanned, code, language, cursor));
  return code;
}

/** Blanks one step's worth of comments in `code`, and says whether there may be more. */
function blankComments(
  text: string,
  lines: readonly string[],
  code: string[],
  language: RegExp,
  cursor: { position: number; line: number; lineStart: number },
): boolean {
  language.lastIndex = cursor.position;
  for (let count = 0; count < MATCHES_PER_STEP; count++) {
    const match = language.exec(text);
    if (!match) return false;
    cursor.position = language.lastIndex;
    if (match[1] === undefined) continue;
    for (;;) {
      const lineEnd = cursor.lineStart + (lines[cursor.line] as string).length;
      const from = Math.max(match.index, cursor.lineStart);
      const to = Math.min(cursor.position, lineEnd);
      if (from < to) {
        const line = code[cursor.line] as string;
        // Spaces keep a later comment on the same line where it was.
        const rest = to < lineEnd ? " ".repeat(to - from) + line.slice(to - cursor.lineStart) : "";
        code[cursor.line] = line.slice(0, from - cursor.lineStart) + rest;
      }
      if (lineEnd >= cursor.position) break;
      cursor.line++;
      cursor.lineStart = lineEnd + 1;
    }
  }
  return true;
}
