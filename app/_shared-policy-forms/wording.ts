import type { Retention } from "@/lib/domain/retention.ts";
import type { Impact } from "@/lib/operations/admin/impact.ts";
import { plural } from "../_lib/format.ts";

const NAMED = 5;

export function describeImpact(impact: Impact): string {
  return [
    describeCounts(impact),
    ...describePeriods(impact),
    ...describeSensitiveFacts(impact),
    "Nothing is deleted.",
  ].join(" ");
}

function describeCounts({ repositories, people, facts, preferences }: Impact): string {
  if (repositories + people + facts + preferences === 0) {
    return "Saving affects no repository, person or memory for now.";
  }
  const memories = `${plural(facts, "fact")} and ${plural(preferences, "preference")}`;
  return `Saving affects ${plural(repositories, "repository", "repositories")}, ${plural(people, "person", "people")}, ${memories}.`;
}

/** Rises first, since those keep data longer than an organization's owners may expect. */
function describePeriods({ retention = [] }: Impact): string[] {
  const groups = new Map<string, string[]>();
  for (const { organization, from, to } of retention.toSorted((a, b) => b.to - b.from - (a.to - a.from))) {
    const change = `${to > from ? "rises" : "falls"} from ${from} to ${to} days`;
    groups.set(change, [...(groups.get(change) ?? []), organization]);
  }
  return [...groups].map(([change, names]) => {
    const rest = names.length > NAMED ? ` and ${names.length - NAMED} more` : "";
    return `Retention ${change} in ${names.slice(0, NAMED).join(", ")}${rest}.`;
  });
}

function describeSensitiveFacts({ sensitiveFacts }: Impact): string[] {
  if (!sensitiveFacts) return [];
  const { hidden, revealed } = sensitiveFacts;
  const citing = (count: number) => `${plural(count, "stored fact")} ${count === 1 ? "cites" : "cite"} a file`;
  const sentences: string[] = [];
  if (hidden > 0) {
    sentences.push(
      `${citing(hidden)} that becomes sensitive. Such facts stay and are still verified on the server, but their code and paths are no longer shown or sent anywhere.`,
    );
  }
  if (revealed > 0)
    sentences.push(`${citing(revealed)} that is no longer sensitive, so its code and path are shown again.`);
  return sentences;
}

export function describeRetention({ days, setBy }: Retention): string {
  return `${days} days, ${setBy ? `set by the ${setBy.level} ${setBy.name}` : "the default"}`;
}

/** `reach` is all, selected or none, and `things` a plural. */
export function describeReach(reach: string, things: string, selected?: number): string {
  if (reach !== "selected") return `${reach === "all" ? "All" : "No"} ${things}`;
  return `Selected ${things}${selected === undefined ? "" : ` (${selected.toLocaleString("en-US")})`}`;
}
