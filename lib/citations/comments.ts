import { perFile, type TextFile } from "./reader.ts";

const strings = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const template = String.raw`\x60(?:\\[\s\S]|[^\x60\\]){0,4000}\x60`;
const tripleQuoted = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;
const regexLiteral = String.raw`(?<=[=(,:!&|?] ?)/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/`;
const slashes = String.raw`(?<![:\\])//.*`;
const block = String.raw`/\*[\s\S]*?\*/`;
const hash = String.raw`(?<!\S)#.*`;
const markup = String.raw`<!--[\s\S]*?-->`;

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
  ["py pyi", syntax(`(?<!^[ \\t]*|\\n[ \\t]*)(?:${tripleQuoted})|(?!"""|''')(?:${strings})`, tripleQuoted, "#.*")],
  ["rb rake gemfile", syntax(strings, hash, String.raw`(?<![^\n])=begin[\s\S]*?\n=end`)],
  [
    "sh bash zsh fish yml yaml toml r pl pm ex exs jl ps1 mk makefile dockerfile cmake properties conf gitignore graphql bzl example",
    syntax(strings, hash),
  ],
  ["ini cfg editorconfig", syntax(NOTHING, String.raw`(?<!\S)[#;].*`)],
  ["sql", syntax(strings, "--.*", block)],
  ["lua hs elm", syntax(strings, String.raw`--\[\[[\s\S]*?\]\]`, String.raw`\{-[\s\S]*?-\}`, "--.*")],
  ["clj cljs el lisp scm", syntax(String.raw`"(?:\\.|[^"\\\n])*"`, ";.*")],
  ["erl tex", syntax(strings, "%.*")],
  ["html htm xml svg csproj plist md mdx mdc markdown", syntax(NOTHING, markup)],
  ["vue svelte astro", syntax(strings, markup, slashes, block)],
  ["txt rst adoc json", syntax(NOTHING, NOTHING)],
];

const syntaxByExtension = new Map(
  syntaxes.flatMap(([extensions, pattern]) => extensions.split(" ").map((extension) => [extension, pattern] as const)),
);

/** In a language that is not listed, only the commonest marks count, and only after white space. */
const unlistedSyntax = syntax(strings, String.raw`(?<!\S)(?://|#(?!\w)).*`, String.raw`(?<!\S)${block}`);

function extensionOf(path: string): string {
  return (/[^./]*$/.exec(path)?.[0] ?? "").toLowerCase();
}

export function isDocument(path: string): boolean {
  if (/(?:requirements[^/]*|constraints|CMakeLists)\.txt$/.test(path)) return false;
  return /^(?:md|mdx|mdc|markdown|txt|rst|adoc|readme|contributing)$/.test(extensionOf(path));
}

const strippedBySyntax = perFile(() => new Map<RegExp, string[]>());

/** The file's lines with their comments taken out. */
export function withoutComments(file: TextFile, path: string): readonly string[] {
  const pattern = syntaxByExtension.get(extensionOf(path)) ?? unlistedSyntax;
  const known = strippedBySyntax(file);
  let lines = known.get(pattern);
  if (!lines) {
    const blank = (match: string, comment?: string) => (comment ? comment.replace(/[^\n]+/g, " ") : match);
    lines = file.lines.join("\n").replace(pattern, blank).split("\n");
    known.set(pattern, lines);
  }
  return lines;
}
