import { createHighlighterCore, type HighlighterCore, type LanguageInput } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

export interface Token {
  content: string;
  htmlStyle?: Record<string, string>;
}

const grammars: [language: string, extensions: string, load: LanguageInput][] = [
  ["tsx", "js jsx mjs cjs tsx", () => import("shiki/langs/tsx.mjs")],
  ["typescript", "ts mts cts", () => import("shiki/langs/typescript.mjs")],
  ["python", "py pyi", () => import("shiki/langs/python.mjs")],
  ["go", "go", () => import("shiki/langs/go.mjs")],
  ["rust", "rs", () => import("shiki/langs/rust.mjs")],
  ["java", "java groovy gradle", () => import("shiki/langs/java.mjs")],
  ["kotlin", "kt kts", () => import("shiki/langs/kotlin.mjs")],
  ["swift", "swift", () => import("shiki/langs/swift.mjs")],
  ["c", "c h cc cpp hpp m", () => import("shiki/langs/c.mjs")],
  ["csharp", "cs", () => import("shiki/langs/csharp.mjs")],
  ["ruby", "rb gemfile", () => import("shiki/langs/ruby.mjs")],
  ["php", "php", () => import("shiki/langs/php.mjs")],
  ["shellscript", "sh bash zsh", () => import("shiki/langs/shellscript.mjs")],
  ["sql", "sql", () => import("shiki/langs/sql.mjs")],
  ["jsonc", "json jsonc", () => import("shiki/langs/jsonc.mjs")],
  ["yaml", "yml yaml", () => import("shiki/langs/yaml.mjs")],
  ["toml", "toml", () => import("shiki/langs/toml.mjs")],
  ["markdown", "md mdx mdc", () => import("shiki/langs/markdown.mjs")],
  ["html", "html vue svelte", () => import("shiki/langs/html.mjs")],
  ["xml", "xml svg", () => import("shiki/langs/xml.mjs")],
  ["css", "css scss less", () => import("shiki/langs/css.mjs")],
  ["make", "makefile mk", () => import("shiki/langs/make.mjs")],
  ["docker", "dockerfile", () => import("shiki/langs/docker.mjs")],
];

/** Highlighting blocks the event loop, so long excerpts are shown plain. */
const MAX_LINES = 300;

let highlighter: Promise<HighlighterCore> | undefined;

/** Tokens instead of HTML, so that React escapes the code. */
export async function highlight(lines: string[], path: string): Promise<Token[][]> {
  const extension = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const grammar = grammars.find(([, extensions]) => extensions.split(" ").includes(extension));
  if (!grammar || lines.length > MAX_LINES) return lines.map((content) => [{ content }]);
  highlighter ??= createHighlighterCore({
    themes: [
      import("shiki/themes/github-light-high-contrast.mjs"),
      import("shiki/themes/github-dark-high-contrast.mjs"),
    ],
    engine: createJavaScriptRegexEngine({ forgiving: true }),
  });
  const shiki = await highlighter;
  await shiki.loadLanguage(grammar[2]);
  return shiki.codeToTokens(lines.join("\n"), {
    lang: grammar[0],
    themes: { light: "github-light-high-contrast", dark: "github-dark-high-contrast" },
    defaultColor: false,
    tokenizeMaxLineLength: 500,
  }).tokens;
}
