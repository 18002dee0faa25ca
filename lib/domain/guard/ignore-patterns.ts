import { normalize } from "../../base/normalize.ts";

/** The most characters that the expansions of one glob may have together, which bounds the time to match them. */
const MAX_EXPANDED = 2000;

/** An innermost `{a,b}`, `{1..3}`, `(a|b)` or extglob. `(admin)` and `*(copy)` are parts of names. */
const group = /(?<!\\)(?:\{(?=[^{}]*(?:,|\.\.))([^{}]*)\}|([@?+!]|\*?(?=\([^()]*\|))\(([^()]*)\))/;

/**
 * The .gitignore patterns that a glob stands for: itself, and what it means to a shell. Release 0.1.0 matched as
 * a shell does, and a glob that was saved then must go on protecting the same files.
 */
export function ignorePatternsOf(glob: string): string[] {
  const spellings = new Set([glob, normalize(glob, "NFC")]);
  const expanded = [...spellings].flatMap((spelling) => [spelling, ...expand(spelling)]).map(asPattern);
  // A route folder such as `[id]` is usually meant as written.
  const literal = expanded.map((pattern) => pattern.replace(/\\.|\[/gs, (text) => (text === "[" ? "\\[" : text)));
  return [...new Set([...expanded, ...literal])];
}

/** Git gives `./a`, `a//` and `#a` no meaning, and `!a` would lift another glob's protection. */
function asPattern(glob: string): string {
  return glob
    .replace(/\/{2,}/g, "/")
    .replace(/^(?:\.\/)+/, "/")
    .replace(/^[#!]/, "\\$&");
}

function expand(glob: string): string[] {
  let globs = [glob];
  while (globs.some((each) => group.test(each))) {
    const next = [...new Set(globs.flatMap(expandFirstGroup))];
    if (next.join("").length > MAX_EXPANDED) return globs.map(widen);
    globs = next;
  }
  return globs;
}

/** Covers all that the glob's remaining groups could expand to. */
function widen(glob: string): string {
  return group.test(glob) ? `${glob.slice(0, glob.search(/[@?+!*]?\(|\{/))}*` : glob;
}

function expandFirstGroup(glob: string): string[] {
  const found = group.exec(glob);
  if (!found) return [glob];
  const [whole, braces, operator, list = ""] = found;
  const choices = braces === undefined ? choicesOfExtglob(operator, list) : choicesOfBraces(braces);
  return choices.map((choice) => glob.slice(0, found.index) + choice + glob.slice(found.index + whole.length));
}

function choicesOfBraces(body: string): string[] {
  if (body.includes(",")) return body.split(",");
  return /^\w\.\.\w$/.test(body) ? [`[${body.replace("..", "-")}]`] : ["*"];
}

/** .gitignore has no repetition or negation, so a star stands for them, which protects more files and never fewer. */
function choicesOfExtglob(operator: string | undefined, list: string): string[] {
  if (operator === "!") return ["*"];
  const repeats = operator === "+" || operator === "*";
  const choices = list.split("|").map((choice) => (repeats ? `${choice}*` : choice));
  return operator === "?" || operator === "*" ? ["", ...choices] : choices;
}
