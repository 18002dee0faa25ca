import { readFrontMatter } from "./front-matter.ts";
import { type Block, BOLD_LEVEL, blocksOf } from "./markdown-blocks.ts";
import { isBareProhibition } from "./prohibitions.ts";
import { addEntry, asSubject, type Draft, type Entry, entryAt, type ReadFile, requestOf } from "./record.ts";
import { type Heading, isLeadIn, type Parent, withQualifiers, withSense } from "./rule-sense.ts";

interface Rule extends Parent {
  line: number;
  indent: number;
  headings: Heading[];
  subject?: string;
  scope: Draft["scope"];
  paths: string[];
  citations: string[];
  /** It only introduces the bullets below it, which each take its words. */
  isLeadIn?: boolean;
}

/** Reads each bullet or paragraph as a rule, with its heading as subject. It also reads what `write-markdown.ts` writes. */
export function readRules(text: string): ReadFile {
  const { globs, length } = readFrontMatter(text);
  const entries: Entry[] = [];
  let subject: string | undefined;
  let scope: Draft["scope"];
  /** The rules that a deeper bullet would belong to, outermost first. */
  let open: Rule[] = [];
  let latest: Rule | undefined;
  let headings: Heading[] = [];
  /** An export's headings are subjects, which say nothing of its statements. It ends at the next title. */
  let exportPart: "title" | "body" | undefined;
  let previous: Block | undefined;

  function finishLatest(): void {
    const rule = latest;
    latest = undefined;
    if (!rule || rule.isLeadIn) return;
    const { line, paths, citations } = rule;
    const fact = withQualifiers(rule.text, rule.headings);
    const read = () => ({ scope: rule.scope, request: requestOf({ fact, subject: rule.subject, paths, citations }) });
    addEntry(entries, entryAt(line, read));
  }

  function takeRule({ kind, line, indent, text: written }: Block): void {
    const depth = kind === "bullet" ? indent : -1;
    // A lone "Do not:" may introduce a paragraph too.
    const introduction = latest && !latest.isBullet && isBareProhibition(latest.text) ? latest : undefined;
    open = open.filter((rule) => rule.indent < depth).slice(-8);
    const parent = open.at(-1) ?? introduction;
    const [, field, list = ""] = /^(Applies to|Cites): (`.*)$/.exec(written) ?? [];
    if (parent && field) {
      parent[field === "Cites" ? "citations" : "paths"] = codeSpansOf(list);
      return;
    }
    // "Never:" above "- use eval" must not leave "use eval" as a rule.
    if (parent && isLeadIn(parent)) parent.isLeadIn = true;
    finishLatest();
    const own = written.replace(/^\[[ xX]\] /, "").replace(/^(\d*)\\(?=[^\w\s])/, "$1");
    if (!/[\p{L}\p{N}]/u.test(own)) return;
    latest = {
      line,
      indent: depth,
      isBullet: kind === "bullet",
      own,
      text: withSense(own, parent, headings),
      headings,
      subject,
      scope,
      paths: globs,
      citations: [],
    };
    open.push(latest);
  }

  function takeHeading({ text: words, level = 1 }: Block): void {
    finishLatest();
    subject = asSubject(level === BOLD_LEVEL ? words.replace(/:$/, "") : words);
    open = [];
    if (exportPart) exportPart = level === 1 && exportPart === "body" ? undefined : "body";
    const isSubject = exportPart && level <= 2;
    headings = isSubject ? [] : [...headings.filter((above) => above.level < level), { level, text: words }];
  }

  function takeCode({ text: code }: Block): void {
    // The code below "**Test with:**" completes its sentence.
    if (previous?.level === BOLD_LEVEL && previous.text.endsWith(":")) {
      headings.pop();
      takeRule({ ...previous, kind: "paragraph" });
    }
    if (latest?.text.endsWith(":")) latest.text += `\n${code}`;
  }

  for (const block of blocksOf(text, length)) {
    if (block?.kind === "bullet" || block?.kind === "paragraph") takeRule(block);
    else if (block?.kind === "code") takeCode(block);
    else if (block?.kind === "heading") takeHeading(block);
    else if (block && scopeOf(block.text)) {
      scope = scopeOf(block.text);
      exportPart = "title";
      headings = [];
    }
    previous = block ?? previous;
  }
  finishLatest();
  return { format: "rules", entries };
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
