import type { Work } from "../base/work.ts";
import { readFrontMatter } from "./front-matter.ts";
import { type Block, blocksOf } from "./markdown-blocks.ts";
import { addEntry, asSubject, type Draft, type Entry, entryAt, type ReadFile, requestOf } from "./record.ts";

interface Rule {
  line: number;
  indent: number;
  text: string;
  subject?: string;
  scope: Draft["scope"];
  paths: string[];
  citations: string[];
  /** It only introduces the bullets below it, which each take its words. */
  isLeadIn?: boolean;
}

/** One rule a bullet or paragraph, under its heading as subject. It reads what `write-markdown.ts` writes. */
export function* readRules(text: string): Work<ReadFile> {
  const { globs, length } = readFrontMatter(text);
  const entries: Entry[] = [];
  let [subject, scope]: [string | undefined, Draft["scope"]] = [undefined, undefined];
  /** The rules that a deeper bullet would belong to, outermost first. */
  let open: Rule[] = [];
  let latest: Rule | undefined;

  function finishLatest(): void {
    const rule = latest;
    latest = undefined;
    if (!rule || rule.isLeadIn) return;
    const { line, text: fact, paths, citations } = rule;
    const read = () => ({ scope: rule.scope, request: requestOf({ fact, subject: rule.subject, paths, citations }) });
    addEntry(entries, entryAt(line, read));
  }

  function takeRule({ kind, line, indent, text: written }: Block): void {
    const depth = kind === "bullet" ? indent : -1;
    open = open.filter((rule) => rule.indent < depth).slice(-8);
    const parent = open.at(-1);
    const [, field, list = ""] = /^(Applies to|Cites): (`.*)$/.exec(written) ?? [];
    if (parent && field) {
      parent[field === "Cites" ? "citations" : "paths"] = codeSpansOf(list);
      return;
    }
    // "Never:" above "- use eval" must not leave "use eval" as a rule.
    const lead = parent && /:[*_]{0,2}$/.test(parent.text) ? parent : undefined;
    if (lead) lead.isLeadIn = true;
    finishLatest();
    const own = written.replace(/^\[[ xX]\] /, "").replace(/^(\d*)\\(?=[^\w\s])/, "$1");
    if (!/[\p{L}\p{N}]/u.test(own)) return;
    latest = {
      line,
      indent: depth,
      text: lead ? `${lead.text} ${own}` : own,
      subject,
      scope,
      paths: globs,
      citations: [],
    };
    open.push(latest);
  }

  for (const block of blocksOf(text, length)) {
    if (block?.kind === "bullet" || block?.kind === "paragraph") takeRule(block);
    else if (block?.kind === "code") {
      if (latest?.text.endsWith(":")) latest.text += `\n${block.text}`;
    } else if (block?.kind === "comment") scope = scopeOf(block.text) ?? scope;
    else if (block?.kind === "heading") [subject, open] = [asSubject(block.text), []];
    yield;
  }
  finishLatest();
  return { format: "rules", entries };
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
