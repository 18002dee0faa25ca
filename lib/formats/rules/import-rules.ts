import { withTrail } from "../../domain/statement.ts";
import { addEntry, asSubject, type Draft, type Entry, entryAt, type ReadFile, requestOf } from "../record.ts";
import { readRules, trailOf } from "./read-rules.ts";

/** Makes a record of each rule. It also reads what `write-markdown.ts` writes. */
export function importRules(text: string): ReadFile {
  const file = readRules(text);
  const exports = exportsIn(text);
  const entries: Entry[] = [];
  for (const rule of file.rules) {
    const line = rule.range.start;
    const { scope, subjectsEnd = 0 } = exports.findLast((each) => each.line < line) ?? {};
    const subject = rule.heading && asSubject(rule.heading.replace(/^[*_]{2}|[*_:]{2,3}$/g, ""));
    const { fact, paths = file.frontMatter.globs, citations } = withoutFields(rule.text);
    // An export's title and subjects say nothing of its statements.
    const statement =
      line < subjectsEnd
        ? withTrail(rule.trail.slice(2), fact.replace(/^(\d*)\\(?=[^\w\s])/, "$1"))
        : withTrail(trailOf(file, rule), fact);
    addEntry(
      entries,
      entryAt(line, () => ({ scope, request: requestOf({ fact: statement, subject, paths, citations }) })),
    );
  }
  for (const { range, why } of file.leftOut) {
    const line = range.start;
    if (!exports.some((each) => each.line === line)) addEntry(entries, { line, detail: why });
  }
  return { format: "rules", entries };
}

/** Takes off the "Applies to" and "Cites" items that an export writes below a statement. */
function withoutFields(text: string) {
  const lines = text.split("\n");
  const take = (field: string) => {
    const list = lines.length > 1 && lines.at(-1)?.trim().startsWith(`- ${field}: \``) ? lines.pop() : undefined;
    return list === undefined ? undefined : codeSpansOf(list.slice(list.indexOf("`")));
  };
  const citations = take("Cites");
  const paths = take("Applies to");
  return { fact: lines.join("\n"), paths, citations: citations ?? take("Cites") ?? [] };
}

const MAX_EXPORTS = 1000;

/** The exports in a file. The subjects of each end at the title after its own. */
function exportsIn(text: string) {
  const found: { line: number; scope: Draft["scope"]; titles: number; subjectsEnd: number }[] = [];
  for (const [index, line] of (text.includes("<!-- ibid: ") ? text.split("\n") : []).entries()) {
    const scope = scopeOf(line);
    const latest = found.at(-1);
    if (scope && found.length < MAX_EXPORTS) found.push({ line: index + 1, scope, titles: 0, subjectsEnd: Infinity });
    else if (latest && line.startsWith("# ") && ++latest.titles === 2) latest.subjectsEnd = index + 1;
  }
  return found;
}

export function isOwnExport(text: string): boolean {
  return scopeOf(text.trimStart()) !== undefined;
}

/** An export says whose it is, so that preferences never come back as a repository's facts. */
function scopeOf(comment: string): Draft["scope"] {
  const login = /^<!-- ibid: preferences of ([\w.-]+) -->/.exec(comment)?.[1];
  if (login) return { type: "user", login };
  const [, host, owner, name] = /^<!-- ibid: facts of ([^/\s]+)\/([\w.-]+)\/([\w.-]+) -->/.exec(comment) ?? [];
  return name ? { type: "repository", host, owner, name } : undefined;
}

function codeSpansOf(list: string): string[] {
  return [...list.matchAll(/(?:^|, )(`{1,9})(?!`)(.{1,2000}?)\1(?=, `|$)/g)].map(([, , span = ""]) => span.trim());
}
