import { meaningOf, meanings, type Word } from "./sentence-words.ts";

/** One of several ways to do a thing, of which a rule can demand only one. */
export interface Alternative {
  meaning: string;
  /** The topic word that it shares with the other choices. No real word equals it. */
  kind: string;
  /** "Use tabs" chooses. "Trim tabs" and "names with tabs fail" do not. */
  isChosen: boolean;
}

/** Some are alternatives only before a certain noun. */
const table = [
  { members: "tabs spaces" },
  { members: "single double", noun: "quotes" },
  { members: "camel pascal snake kebab", noun: "case" },
  { members: "lf crlf" },
  { members: "npm pnpm yarn" },
];
const rowOf = new Map(
  table.flatMap(({ members, noun }) =>
    [...meanings(members)].map(
      (meaning) => [meaning, { kind: `<${members}>`, noun: noun && meaningOf(noun) }] as const,
    ),
  ),
);
const choosing = new Set(["use", "uses", "used", "prefer", "preferred"]);
const styled = meanings("line name indentation");
const hedges = meanings("some sometimes many most often several few other or");

/** Only where a sentence names one: "tabs, not spaces" is read by what it rejects. */
export function alternativeIn(clauses: Word[][]): Alternative | undefined {
  let found: Alternative | undefined;
  for (const clause of clauses)
    for (let index = 0; index < clause.length; index++) {
      const { part, meaning } = clause[index] as Word;
      const row = part === "content" && rowOf.get(meaning);
      if (!row || (row.noun && clause[index + 1]?.meaning !== row.noun)) continue;
      if (found) return undefined;
      // "Use the npm cache" is about a cache.
      const next = clause[index + (row.noun ? 2 : 1)];
      const isWhole = next?.part !== "content" || styled.has(next.meaning);
      found = { meaning, kind: row.kind, isChosen: isWhole && isChosenAt(clause, index) };
    }
  return found;
}

function isChosenAt(clause: Word[], index: number): boolean {
  const isLimited = ({ part, meaning }: Word) => part === "which" || part === "scope" || hedges.has(meaning);
  const lead = clause.slice(0, index).filter(({ part }) => part !== "filler");
  const isMeans = lead.at(-1)?.part === "use" || lead.at(-1)?.part === "prefer";
  const choosesIt =
    choosing.has(lead.at(-1)?.meaning ?? "") || lead.some(({ meaning, ending }) => meaning === "indent" && !ending);
  return isMeans && choosesIt && !clause.some(isLimited);
}
