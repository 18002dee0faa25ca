import { posix } from "node:path";
import { pattern } from "./grammar.ts";

const MAX_PATH = 400;

/** Empty for a path that could not stand in a sentence. */
export function usablePath(path = ""): string {
  return path.length > MAX_PATH || /[`\p{Cc}]/u.test(path) ? "" : path;
}

/** So that `app/[id]/(shop)` matches itself. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!+@|]/g, "\\$&");
}

/** In a workspace, the member that holds the file. Otherwise its folder. */
export function packageFolder(path: string): string {
  return (
    /^(?:.*?\/)?(?:packages|crates|apps|services|libs|modules|plugins)\/(?:@[^/]+\/)?[^/]+(?=\/)/.exec(path)?.[0] ??
    posix.dirname(path)
  );
}

/** A kind of file: the words that confine a rule to it, and the folders and file names that it goes by. */
interface Kind {
  words: RegExp;
  folder?: RegExp;
  name?: RegExp;
}

/** "Tests must be independent" and "no sleeps in tests" are about tests; "every fix needs tests" is not. */
const about = (nouns: string) =>
  pattern`(?:^(?:(?:all|every|each|an?|the|new|unit|integration|e2e|database|old|released) )*|\b(?:in|inside|within|from|for|into|writing|edit|modify) (?:(?:all|our|the|an?|new|unit|integration|e2e|old|released|existing) )*)(?:${nouns})\b`;

const kinds: Kind[] = [
  {
    words: about("tests?(?! (?:the|every|all|your))|specs?|assertions|fixtures"),
    folder: /^(?:tests?|__tests__|specs?|e2e)$/,
    name: /[._-](?:test|spec)\.|(?<=[a-z])Tests?\.|^test_/,
  },
  { words: about("migrations?"), folder: /^(?:migrations?|migrate)$/ },
  { words: about("docs|documentation|guides"), folder: /^(?:docs?|documentation)$/ },
  { words: about("workflows?|(?:github |third-party )?actions"), folder: /^workflows$/ },
  { words: about("examples?"), folder: /^examples?$/ },
  { words: about("controllers?"), folder: /^controllers?$/ },
  { words: about("(?:react |vue )?components?"), folder: /^components$/ },
  { words: about("changelog"), name: /^change(?:log|s)\b/i },
  { words: about("dockerfiles?"), name: /^Dockerfile/ },
];

const languages: Record<string, RegExp> = Object.fromEntries(
  Object.entries({
    py: "python",
    scala: "scala",
    kt: "kotlin",
    java: "java",
    rs: "rust",
    rb: "ruby",
    go: "go",
    sh: "shell|bash",
    css: "css|stylesheets",
    scss: "scss|stylesheets",
    sql: "sql files",
    md: "markdown files",
    proto: "proto(?:buf)?",
    h: "headers|header files",
  }).map(([ending, names]) => [
    `.${ending}`,
    pattern`\b(?:in|for) (?:our )?(?:${names})\b|^(?:${names}) (?:code|files|scripts|\w+s (?:must|should))\b`,
  ]),
);

function globsOfKind({ folder, name }: Kind, path: string): string[] {
  const folders = path.split("/").slice(0, -1);
  const inFolder = folders.find((segment) => folder?.test(segment));
  if (inFolder === "workflows") return [`${escapeGlob(folders.join("/"))}/**`];
  const named = name?.exec(posix.basename(path));
  const byName = named && `**/${named.index > 0 ? "*" : ""}${escapeGlob(named[0])}*`;
  return [inFolder && `**/${inFolder}/**`, byName].flatMap((glob) => glob || []);
}

/** Globs for a rule that confines itself to the kind of file on which it was said. A wrong one would hide the rule. */
export function globsOf(statement: string, path: string): string[] {
  if (/\b(?:except|outside|unless|only|but|everywhere|anywhere|fine)\b/i.test(statement)) return [];
  const ending = posix.extname(path);
  const globs = kinds.flatMap((kind) => (kind.words.test(statement) ? globsOfKind(kind, path) : []));
  if (globs.length > 0) return globs;
  return languages[ending]?.test(statement) ? [`**/*${ending}`] : [];
}
