import { z } from "zod";
import { time } from "./responses.ts";

export const activityKinds = ["added", "updated", "merged", "withheld", "removed"] as const;

export type ActivityKind = (typeof activityKinds)[number];

/** Ids, names and places. Never a fact's text. */
export type ActivityDetails = {
  pullNumber?: number;
  path?: string;
  commit?: string;
  count?: number;
  /** The one person who wrote all the deleted facts. */
  author?: string;
  fields?: string[];
  /** It was not active from the start. */
  suggested?: boolean;
};

type Formatter = (details: ActivityDetails & { actor: string }) => string;

const at = (commit?: string) => (commit ? ` at ${commit.slice(0, 7)}` : "");
const some = (count = 1, one: string, many: string) => (count === 1 ? one : `${count} ${many}`);

const partNames: Record<string, string> = {
  fact: "its wording",
  subject: "its subject",
  reason: "its reason",
  citations: "its citations",
  source: "its source",
  paths: "which files it applies to",
  replaces: "what it replaces",
};

const partsOf = (fields: string[] = []) =>
  new Intl.ListFormat("en-US").format(fields.flatMap((field) => partNames[field] ?? [])) || "it";

const table = {
  stored: ["added", ({ actor, suggested }) => `${actor} stored it${suggested ? ", to wait for approval" : ""}.`],
  review: ["added", ({ actor, pullNumber }) => `Suggested, since ${actor} stated a rule on #${pullNumber}.`],
  file: ["added", ({ path, suggested }) => `Read off ${path}${suggested ? ", to wait for approval" : ""}.`],
  history: ["added", () => "Suggested, since these files changed together in recent commits."],
  edited: ["updated", ({ actor, fields }) => `${actor} edited ${partsOf(fields)}.`],
  proposed: ["updated", ({ actor, fields }) => `${actor} edited ${partsOf(fields)}, to wait for approval.`],
  declined: ["updated", ({ actor }) => `${actor} rejected an edit of it.`],
  corrected: [
    "added",
    ({ actor }) => `${actor} corrected a fact, and this wording stays for branches with the earlier code.`,
  ],
  reread: ["updated", ({ path, commit }) => `${path} changed${at(commit)}, and this replaces what it said before.`],
  holds: ["updated", ({ actor, commit }) => `${actor} re-checked it${at(commit)}, and it holds.`],
  renamed: ["updated", ({ commit }) => `One of its files has another name${at(commit)}.`],
  approved: ["updated", ({ actor }) => `${actor} approved it.`],
  restored: ["updated", ({ actor }) => `${actor} restored it.`],
  reinstated: ["updated", ({ actor }) => `Active again, since ${actor} deleted the fact that had replaced it.`],
  seconded: ["updated", ({ actor, pullNumber }) => `Now active: ${actor}, a second writer, said so on #${pullNumber}.`],
  landed: ["updated", ({ commit }) => `Its code reached the default branch${at(commit)}, so agents get it.`],
  upheld: ["updated", ({ commit }) => `The code supports it again${at(commit)}, so agents get it.`],
  repeated: ["merged", ({ actor }) => `${actor} stored the same statement, and its new citations were added.`],
  restated: ["merged", ({ actor, pullNumber }) => `${actor} said the same on #${pullNumber}; the comment was added.`],
  replacing: ["merged", ({ actor, count }) => `${actor} chose it to replace ${some(count, "another fact", "facts")}.`],
  stale: ["withheld", ({ path, commit }) => `The code${path ? ` in ${path}` : ""} no longer supports it${at(commit)}.`],
  wrong: ["withheld", ({ actor, commit }) => `${actor} re-checked it${at(commit)}, and it is wrong for that code.`],
  secret: [
    "withheld",
    () => "It holds what Ibid now recognizes as a credential, and is hidden until that is edited out.",
  ],
  hidden: ["withheld", () => "It was voted down, and is hidden."],
  rejected: ["removed", ({ actor, count }) => `${actor} rejected ${some(count, "a suggestion", "suggestions")}.`],
  deleted: [
    "removed",
    ({ actor, count, author }) => `${actor} deleted ${some(count, "a fact", "facts")}${author ? ` by ${author}` : ""}.`,
  ],
  expired: ["removed", ({ count }) => `${some(count, "A fact", "facts")} expired.`],
  dropped: [
    "removed",
    ({ count, commit }) =>
      `The repository no longer bears out ${some(count, "a fact", "facts")} read off it${at(commit)}.`,
  ],
} satisfies Record<string, [ActivityKind, Formatter]>;

export type Cause = keyof typeof table;

export function causesOf(kind: ActivityKind): Cause[] {
  return (Object.keys(table) as Cause[]).filter((cause) => table[cause][0] === kind);
}

export const activityView = z.object({
  id: z.string(),
  kind: z.enum(activityKinds),
  why: z.string(),
  /** Null if Ibid did it by itself. */
  actor: z.string().nullable(),
  /** Null where facts were removed. */
  fact: z.object({ id: z.string(), fact: z.string(), url: z.string() }).nullable(),
  createdAt: time,
});

export type ActivityView = z.output<typeof activityView>;

export function tellActivity(cause: Cause, actor: string | null, details: ActivityDetails) {
  const [kind, tell] = table[cause];
  const name = actor?.replace(/^token:(.*)$/s, "The token “$1”") ?? "Ibid";
  return { kind, why: tell({ ...details, actor: name }), actor };
}
