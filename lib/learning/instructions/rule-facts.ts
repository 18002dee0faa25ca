import type { Work } from "../../base/work.ts";
import { formatPlace } from "../../domain/citation.ts";
import { importMention, type LeftOut } from "../../domain/learning.ts";
import { limits } from "../../domain/limits.ts";
import { defaultSubject, statementKey, withTrail } from "../../domain/statement.ts";
import { asSubject } from "../../formats/record.ts";
import { type Rule, trailOf } from "../../formats/rules/read-rules.ts";
import type { FileFact } from "../file-fact.ts";
import { globsUnder, isPullTemplate } from "../sources.ts";
import { statesRule } from "./guide-rules.ts";
import type { InstructionFile } from "./instruction-files.ts";

const caps = { instructions: { all: 500, perFile: 200 }, contributing: { all: 40, perFile: 40 } };

/** The sentence that Claude Code's `/init` writes. */
const BOILERPLATE = /^This file provides guidance to .{1,80} when working with code in this repository\.$/;

/** Imports, images and a table of contents say nothing by themselves. */
function saysSomething({ text }: Rule): boolean {
  const rest = text
    .replace(importMention, "")
    .replace(/!\[[^\]]{0,200}\]\([^()]{0,500}\)|\[[^\]]{0,200}\]\(#[^()]{0,200}\)/g, "");
  return /\p{L}/u.test(rest) && !BOILERPLATE.test(text);
}

/** The rules of the files, in their order. The same rule in a later file only adds its place. */
export function* factsOfFiles(files: InstructionFile[], leftOut: LeftOut[]): Work<FileFact[]> {
  const byKey = new Map<string, FileFact>();
  const counts = { instructions: 0, contributing: 0 };
  for (const file of files) {
    const { kind, path, frontMatter, title } = file;
    const paths = globsUnder(file.folder, frontMatter.globs);
    const why = whyUnread(file, paths);
    if (why) leftOut.push({ path, why });
    let own = 0;
    const pastCap: Rule[] = [];
    for (const rule of why ? [] : file.rules) {
      yield;
      if (!saysSomething(rule) || (kind === "contributing" && !statesRule(path, rule, title))) continue;
      const fact = factOf(file, rule, paths);
      // Copies of a file differ in their titles. A rule that holds everywhere covers the same in a folder.
      const words = withTrail(
        trailOf(file, rule).filter((part) => part !== title),
        rule.text,
      );
      const known = byKey.get(statementKey(words, paths)) ?? byKey.get(statementKey(words, []));
      if (known)
        known.places.push(...(known.places.length + fact.places.length <= limits.citations ? fact.places : []));
      else if (own === caps[kind].perFile || counts[kind] === caps[kind].all) pastCap.push(rule);
      else {
        byKey.set(statementKey(words, paths), fact);
        own++;
        counts[kind]++;
      }
    }
    const cap = own === caps[kind].perFile ? `${own} rules of a file` : `${caps[kind].all} such rules`;
    if (pastCap[0])
      leftOut.push({
        path,
        line: pastCap[0].range.start,
        why: `Only ${cap} are learned, so ${pastCap.length} from here on are not.`,
      });
  }
  return [...byKey.values()];
}

function whyUnread({ frontMatter }: InstructionFile, paths: string[]): string | undefined {
  if (frontMatter.loading === "manual") return "Agents load it only when a person asks for it.";
  // With some of its globs left out, a rule would claim other files than it does.
  const hasTooMany = paths.length > limits.globs || paths.some((glob) => glob.length > limits.pathCharacters);
  return hasTooMany ? `A fact has at most ${limits.globs} globs.` : undefined;
}

function factOf(file: InstructionFile, rule: Rule, paths: string[]): FileFact {
  const { kind, path } = file;
  const { range, header, heading } = rule;
  const trail = trailOf(file, rule);
  const subject = isPullTemplate(path)
    ? "Pull request checklist"
    : asSubject(heading?.replace(/[*`]|:$/g, "") || defaultSubject(path));
  const places = [{ path, range, written: { file, rule } }, ...(header ? [{ path, range: header }] : [])];
  const fact = { kind, subject, paths, places, text: withTrail(trail, rule.text) };
  if (fact.text.length <= limits.textCharacters) return fact;

  // A cut could reverse a rule, so a long one is only pointed to.
  const pointer = `Read ${formatPlace(path, range.start, range.end)}`;
  const text = [withTrail(trail, pointer), pointer].find((each) => each.length <= limits.textCharacters) as string;
  return { ...fact, text, reason: wordsOf(rule.text) };
}

/** Each word once, the longest first, since those tell most if not all fit. */
function wordsOf(text: string): string {
  const words = [...new Set(text.match(/[\p{L}\p{M}\p{N}_]{2,30}/gu))].sort((a, b) => b.length - a.length);
  const all = `Words in it: ${words.join(" ")} `;
  return all.slice(0, all.lastIndexOf(" ", limits.reasonCharacters));
}
