import { bans, DO_NOT, INSTEAD_OF, negators } from "../text/negation.ts";
import { withoutPlaces } from "./terms.ts";

// Reads the names out of a fact's sentence. Whether each exists is for claims.ts to find out.

export interface Names {
  /** What stands in backticks or quotes, and the words that are shaped like code, exactly as written. */
  literals: string[];
  /** Words with a capital in the middle of a sentence. */
  properNouns: string[];
  /** The parts of those that could be paths, or could stand anywhere in the code. */
  names: string[];
  /** Package scripts and make targets, with the file that would define each. */
  tasks: { name: string; file: string }[];
}

const MAX_NAMES = 24;

const quotation = /`([^`\n]{1,200})`|["“]([^"“”\n]{1,200})["”]|(?<![\w)`])'([^'\n]{1,200})'(?!\w)/g;
const identifier = /(?<![\w$])(?:--)?[A-Za-z_$][\w$]{0,100}(?:[-:][A-Za-z][\w$]{0,100}){0,8}/g;
export const hasCodeCase = (word: string) => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Z]{2}\d|[_$]|^--/.test(word);
export const hasPathShape = (word: string) => /\/|\.[A-Za-z]\w{0,11}$/.test(word);
const task = /\b(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?|(make)) ([a-z][\w:.-]{0,60}(?<![:.]))/g;

export function namesIn(text: string): Names {
  const statement = withoutPlaces(text);
  const quoted = [...statement.matchAll(quotation)].map(([whole]) => whole);
  const bare = statement
    .replace(quotation, " ")
    .split(/[\s,;]+/)
    .map((word) => word.replace(/^[([]+|(?:['’]s)?[)\].:!?]{0,4}$/g, "").replace(/\(.*/, ""))
    .filter((word) => hasCodeCase(word) || hasPathShape(word));
  const spans = quoted.map((span) => span.slice(1, -1).replace(/(?<=\w)!?(?:\(\))?$/, ""));
  // Code is reformatted and commands gain flags, so of several words in backticks each counts by itself.
  const exact = spans.flatMap((span, index) =>
    quoted[index]?.startsWith("`") && span.includes(" ") ? span.split(/[\s(),[\]{}]+/) : span,
  );
  const names = [...spans, ...bare].flatMap((literal, index) => {
    const isMessage = quoted[index] !== undefined && !quoted[index].startsWith("`");
    const words = literal.split(" ");
    const parts = (literal.match(identifier) ?? []).filter((part) => hasCodeCase(part) || /[-:]/.test(part));
    const wholes = words.length === 1 || isMessage ? [literal] : words.filter(hasPathShape);
    return [...wholes, ...(literal.includes("/") && words.length === 1 ? [] : parts)];
  });
  const tasks = [...statement.matchAll(task)].map(([, make, name = ""]) => {
    return { name, file: make ? "Makefile" : "package.json" };
  });
  const capitalized = statement.replace(quotation, "x").match(/(?<=[^.:!?] )[A-Z][A-Za-z\d]{1,60}\b/g) ?? [];
  const distinct = (list: string[]) => [...new Set(list)].filter((name) => /\w.|.\w/.test(name)).slice(0, MAX_NAMES);
  return {
    literals: distinct([...exact, ...bare]),
    properNouns: distinct(capitalized),
    names: distinct(names),
    tasks: tasks.slice(0, MAX_NAMES),
  };
}

/** Whether the text has the name, and not merely as a part of a longer one. */
export function holdsName(text: string, name: string): boolean {
  const joins = (edge = "", neighbours = "") => /\w/.test(edge) && /^(?:[\w$]|-[A-Za-z])/.test(neighbours);
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const end = at + name.length;
    if (!joins(name[0], `${text[at - 1] ?? ""}${text[at - 2] ?? ""}`) && !joins(name.at(-1), text.slice(end, end + 2)))
      return true;
  }
  return false;
}

const clauseEnd = /(?:[,;:.!?](?=\s|$)|\s[-–—(]|\b(?:but|because|so|unless|since|except)\b)/gi;
// "Do not edit `x`" says that `x` exists, and has to.
const order = new RegExp(
  String.raw`(?:^\s{0,9}(?:and |please )?(?:${DO_NOT}|stop|replace|${negators.join("|")})|\b(?:never|(?:must|should) not|${INSTEAD_OF}))\b(?! (?:hand-)?(?:edit|modify|change|touch))`,
  "i",
);
const passiveBan = new RegExp(String.raw`\b(?:is|are) (?:${bans.join("|")}|not allowed|deprecated)\b`, "i");

/** Splits a fact into what it bans and the rest. "Never use `var`, use `const`" bans " use `var`". */
export function splitBans(text: string): { banned: string; affirmed: string; isOrder: boolean } {
  const masked = text.replace(quotation, (span) => "x".repeat(span.length));
  const ends = [...masked.matchAll(clauseEnd)].map((match) => match.index + match[0].length);
  const parts = { banned: "", affirmed: "", isOrder: false };
  let start = 0;
  for (const end of [...ends, text.length]) {
    const clause = masked.slice(start, end);
    const ordered = order.exec(clause);
    const from = start + (ordered ? ordered.index + ordered[0].length : 0);
    // "Replace A with B" bans only A.
    const successor = /replace$/i.test(ordered?.[0] ?? "") ? clause.search(/ (?:with|by) /) : -1;
    const to = successor >= 0 ? start + successor : ordered ? end : start + (passiveBan.exec(clause)?.index ?? 0);
    // A bare "not" may only describe: "a member, but not a default one".
    parts.isOrder ||= to > from && ordered?.[0].trim() !== "not";
    parts.banned += ` ${text.slice(from, to)}`;
    parts.affirmed += `${text.slice(start, from)}${to > from ? " " : ""}${text.slice(to, end)}`;
    start = end;
  }
  return parts;
}
