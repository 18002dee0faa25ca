import { atPull, type BrokenFact, isComplete, type ListedFact, type PullReport } from "./check-report.ts";
import { formatPlace } from "./citation.ts";
import { codeSpan } from "./markdown.ts";

/** GitHub's limit is 65,535 bytes. The rest is for headings and the "Left out" lines. */
const ENTRY_BYTES = 56_000;
const MAX_PULLS_SHOWN = 5;

const RETRY_NOTE = "Ibid keeps trying for some hours; re-run this check to try at once.";

interface Section {
  heading: string;
  advice?: string;
  entries: string[];
}

const counted = (count: number, noun: string) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

export function checkTitle(reports: PullReport[]): string {
  const count = (list: "stale" | "edited" | "partlyChanged" | "suggested") =>
    new Set(reports.flatMap((report) => report[list].map(({ id }) => id))).size;
  const stale = count("stale");
  const edited = count("edited");
  const partly = count("partlyChanged");
  const complete = reports.every(isComplete);
  const parts = [
    !complete && "Some code could not be read",
    stale > 0 ? `${counted(stale, "fact")} made stale` : complete && "No fact left stale",
    edited > 0 && `${edited} edited`,
    partly > 0 && `${partly} partly changed`,
    count("suggested") > 0 && counted(count("suggested"), "suggestion"),
  ];
  return parts.filter(Boolean).join(", ");
}

/** Markdown. All user-supplied text and paths go in code spans. */
export function checkSummary(reports: PullReport[], annotationsLeftOut: number): string {
  const shown = reports.slice(0, MAX_PULLS_SHOWN);
  const blocks = shown.flatMap((report) => [
    ...(reports.length > 1 ? [`## Pull request #${report.pullNumber}`] : []),
    ...blocksOf(report, ENTRY_BYTES / shown.length),
  ]);
  if (shown.length < reports.length)
    blocks.push(`Left out: ${counted(reports.length - shown.length, "more pull request")} with this head.`);
  if (annotationsLeftOut > 0) blocks.push(`Left out: ${counted(annotationsLeftOut, "annotation")}.`);
  return blocks.join("\n\n");
}

function blocksOf(report: PullReport, bytes: number): string[] {
  if (report.unreadable) return [`The code could not be read, so no fact was checked. ${RETRY_NOTE}`];
  const sections = sectionsOf(report).filter(({ entries }) => entries.length > 0);
  if (sections.length === 0) return ["No fact rests on the code that this pull request changes."];
  let room = bytes;
  return sections.flatMap(({ heading, advice, entries }) => {
    const lines: string[] = [];
    for (const entry of entries) {
      const size = Buffer.byteLength(`- ${entry}\n`);
      if (size > room) continue;
      room -= size;
      lines.push(`- ${entry}`);
    }
    if (lines.length < entries.length) lines.push(`- Left out: ${counted(entries.length - lines.length, "fact")}.`);
    return [`### ${heading}`, ...(advice ? [advice] : []), lines.join("\n")];
  });
}

/** A path of only these characters marks nothing up. */
function placeText(path: string, line: number): string {
  return /^(?!www)[A-Za-z./-]{1,300}$/i.test(path) ? formatPlace(path, line) : codeSpan(formatPlace(path, line));
}

function sectionsOf(report: PullReport): Section[] {
  const link = (label: string, url: string) => `[${label}](${atPull(url, report.pullNumber)})`;
  const named = ({ id, text, url }: ListedFact) =>
    text === null ? link(`Fact ${id}`, url) : `${codeSpan(text)} (${link("open", url)})`;
  const placed = (fact: BrokenFact) => {
    const places = fact.places.map(({ path, range, gone }) =>
      gone ? `removed from ${codeSpan(path)}` : `changed at ${codeSpan(formatPlace(path, range?.start, range?.end))}`,
    );
    // Split at its own backticks, so that names from the fact stay in code spans.
    const reason = fact.reason
      ?.split("`")
      .map((part, index) => (index % 2 ? codeSpan(part) : part.replace(/[^\w ,:"-]/g, "")));
    const where = [...new Set(places)].join(", ") || (reason ? "" : "changed in a sensitive file");
    return `${named(fact)}: ${[where, reason?.join("")].filter(Boolean).join("; ")}.`;
  };
  const rotting = ({ rotten, url }: BrokenFact) => {
    const sentences = rotten.map(
      ({ path, line, name }) => `This removes ${codeSpan(name)}, which ${placeText(path, line)} names.`,
    );
    return `${sentences.join(" ")} Update that line. (${link("open", url)})`;
  };
  const correctable = (fact: BrokenFact) => `${placed(fact)} ${link("Correct it", `${fact.url}/edit`)}`;
  return [
    {
      heading: "Made stale",
      advice: "The code no longer supports these facts, so agents will not get them. Correct each fact, or the code.",
      // Confirming a stale fact is refused, so it is not offered.
      entries: report.stale.map((fact) => (fact.rotten.length > 0 ? rotting(fact) : `${correctable(fact)}.`)),
    },
    {
      heading: "Not checked",
      advice: `The code that these facts cite could not be read, or is in too large a file. ${RETRY_NOTE}`,
      entries: report.unknown.map(named),
    },
    {
      heading: "Edited",
      advice:
        "The cited code changed. Agents will get these facts labelled as edited, until someone confirms them. One comment can hold several commands, each on its own line.",
      entries: report.edited.map((fact) => `${correctable(fact)}, or comment \`/ibid confirm ${fact.id}\`.`),
    },
    {
      heading: "Partly changed",
      advice: "These facts cite several files, and the cited code changed in only some. Should the others change too?",
      entries: report.partlyChanged.map(
        (fact) => `${named(fact)}: left alone in ${fact.leftAlone.map(codeSpan).join(", ")}.`,
      ),
    },
    {
      heading: "Replaced",
      advice: "These facts turn stale, and each has a replacement that is verified here.",
      entries: report.replaced.map(placed),
    },
    {
      heading: "Read again after the merge",
      advice: "These facts were read off lines that change here. Ibid follows those by itself.",
      entries: report.reread.map(placed),
    },
    {
      heading: "Suggestions",
      advice: `Agents get these once a writer approves them, in the [review queue](${report.queueUrl}) or by comment.`,
      entries: report.suggested.map((fact) => {
        const missed = fact.leftAlone.length > 0 ? ` Left alone here: ${fact.leftAlone.map(codeSpan).join(", ")}.` : "";
        return `${named(fact)}.${missed} To approve: \`${fact.command}\``;
      }),
    },
    { heading: "Facts for the changed files", entries: report.related.map(named) },
  ];
}
