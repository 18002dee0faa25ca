import { type CitationStatus, formatPlace, type Verdict } from "../domain/citation.ts";
import type { MemoryState } from "../domain/memory.ts";
import { linesOfFact } from "../domain/statement.ts";
import { type Candidate, onePerStatement } from "./one-per-statement.ts";

/** The parts of an export's line that an instructions file needs. */
export interface ExportedMemory {
  scope: { type: string; repository?: { host: string; owner?: string; name?: string } };
  subject: string;
  fact: string;
  citations: { type: string; path?: string; lineStart?: number; lineEnd?: number }[];
  ibid: {
    state: MemoryState;
    withheld: boolean;
    verification: Verdict;
    createdAt: string;
    paths: string[];
    author: string | null;
    citationStatuses: (CitationStatus | null)[];
  };
}

/** What recall would give, by subject. It is sorted, so that exporting again changes only what has changed. */
export async function* markdownOf(
  memories: AsyncIterable<ExportedMemory>,
  onLeftOut?: (count: number) => void,
): AsyncGenerator<string> {
  const candidates: (Candidate & { bullet: string })[] = [];
  let title: string | undefined;
  for await (const memory of memories) {
    const { state, withheld, paths, verification, createdAt } = memory.ibid;
    if (state !== "active" || withheld) continue;
    title ??= titleOf(memory);
    candidates.push({
      text: memory.fact,
      globs: paths,
      subject: oneLine(memory.subject),
      verified: verification === "verified",
      createdAt: Date.parse(createdAt),
      bullet: bulletOf(memory),
    });
  }
  const kept = onePerStatement(candidates);
  if (kept.length < candidates.length) onLeftOut?.(candidates.length - kept.length);
  const bulletsBySubject = new Map<string, string[]>();
  for (const { subject, bullet } of kept) {
    const bullets = bulletsBySubject.get(subject) ?? [];
    bullets.push(bullet);
    bulletsBySubject.set(subject, bullets);
  }
  if (title) yield title;
  for (const subject of [...bulletsBySubject.keys()].sort()) {
    yield `\n## ${subject}\n\n${bulletsBySubject.get(subject)?.sort().join("")}`;
  }
}

function titleOf({ scope: { repository }, ibid: { author } }: ExportedMemory): string {
  if (!repository) return `<!-- ibid: preferences of ${author} -->\n# Preferences of ${author}\n`;
  const name = `${repository.owner}/${repository.name}`;
  return `<!-- ibid: facts of ${repository.host}/${name} -->\n# Facts about ${name}\n`;
}

function bulletOf({ fact, citations, ibid }: ExportedMemory): string {
  const places = citations.flatMap(({ path, lineStart, lineEnd }, index) =>
    path && ibid.citationStatuses[index] !== "gone" ? [formatPlace(path, lineStart, lineEnd)] : [],
  );
  const detail = (name: string, values: string[]) =>
    values.length > 0 ? `  - ${name}: ${values.map(codeSpan).join(", ")}\n` : "";
  // A statement that begins like a list, a heading or a task is escaped, to stay a statement.
  const lines = linesOfFact(fact);
  const text = (lines.length > 1 ? lines.join("\n  ") : oneLine(fact)).replace(
    /^(?=[\\#>+[-]|\* |```|~~~|<!--)|(?<=^\d+)(?=[.)] |\\)/,
    "\\",
  );
  return `- ${text}\n${detail("Applies to", ibid.paths)}${detail("Cites", places)}`;
}

function codeSpan(value: string): string {
  return value.includes("`") ? `\`\`\` ${oneLine(value)} \`\`\`` : `\`${oneLine(value)}\``;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, (space) => (/[\n\r]/.test(space) ? " " : space));
}
