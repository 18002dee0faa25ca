import type { Work } from "../../base/work.ts";
import type { LineRange } from "../../domain/citation.ts";
import { limits } from "../../domain/limits.ts";
import { readFrontMatter } from "../../formats/front-matter.ts";
import { blocksOf } from "../../formats/markdown-blocks.ts";
import { asSubject } from "../../formats/record.ts";
import { restructuredBlocksOf } from "../../formats/restructured-blocks.ts";
import type { FileFact } from "../file-fact.ts";
import { globsUnder, type ProseSource } from "../sources.ts";
import { contributing } from "./contributing.ts";
import { instructions } from "./instructions.ts";
import { occasionOf } from "./occasion.ts";
import { outlineOf } from "./outline.ts";
import { withFolderNamed } from "./own-folder.ts";
import { plainMarkdown, plainRestructured } from "./plain-text.ts";
import { statementsOf } from "./section-statements.ts";
import { withoutStruck } from "./withdrawn.ts";

const genres = { instructions, contributing };
const MAX_FACTS_PER_FILE = { instructions: 200, contributing: 40 };

/** The rules of an instruction file or a contributors' guide, in the order written. */
export function* proseFactsOf({ kind, path, folder }: ProseSource, lines: readonly string[]): Work<FileFact[]> {
  const isLink =
    lines.length === 1 && /^[\w. -]*\/[\w./ -]*\.\w+$/.test(lines[0] ?? "") && /^\.|^\S+$/.test(lines[0] ?? "");
  const text = lines.join("\n");
  const frontMatter = readFrontMatter(text);
  const paths = globsUnder(folder, frontMatter.globs);
  // With some of its globs left out, a rule would claim other files than it does.
  if (isLink || paths.length > limits.globs || paths.some((glob) => glob.length > limits.pathCharacters)) return [];
  const occasion = occasionOf(frontMatter);
  if (occasion === undefined) return [];

  const isRestructured = /\.rst$/i.test(path) || (!/\.md[cx]?$/i.test(path) && /^\.\. [\w-]+::/m.test(text));
  const plain = isRestructured ? plainRestructured : plainMarkdown;
  const blocks = isRestructured ? restructuredBlocksOf(lines) : blocksOf(text, frontMatter.length);
  const named = (markup: string) => plain(withFolderNamed(withoutStruck(markup), folder));

  const facts: FileFact[] = [];
  for (const section of yield* outlineOf({ lines, blocks, plain: named, hasIndentedCode: !isRestructured })) {
    yield;
    const headings = section.headings.map((heading) => heading.text);
    for (const { text: own, ranges } of yield* statementsOf(section, genres[kind])) {
      const subject = subjectOf(own, headings) || (kind === "contributing" ? "contributing" : "general");
      const text = occasion + own;
      if (text.length >= limits.textCharacters) continue;
      const places = joinRanges(ranges).map((range) => ({ path, range }));
      if (facts.push({ kind, text, subject, paths, places }) === MAX_FACTS_PER_FILE[kind]) return facts;
    }
  }
  return facts;
}

function subjectOf(statement: string, headings: string[]): string {
  // Nothing marks the end of the entry for a name, so a statement that opens with some path has left it.
  const name = /^`(\w+)`$/.exec(headings.at(-1) ?? "")?.[1];
  const hasLeft = name !== undefined && /^`[^`/]*\//.test(statement) && !statement.includes(name);
  const heading =
    headings
      .slice(0, hasLeft ? -1 : undefined)
      .findLast((text) => !/^(?:\w+\.md|do|don['’]t|good|bad|important|notes?):?$/i.test(text)) ?? "";
  return asSubject(heading.replaceAll("`", "").replace(/^[^\p{L}.@]+|:$/gu, ""));
}

/** Neighbouring lines are one place. */
function joinRanges(ranges: LineRange[]): LineRange[] {
  const joined: LineRange[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end + 1) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}
