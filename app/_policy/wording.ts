import type { Retention } from "@/lib/domain/retention.ts";
import type { Impact } from "@/lib/operations/policy/impact.ts";
import { plural } from "../_lib/format.ts";

export function countPeople(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "person" : "people"}`;
}

export function countRepositories(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "repository" : "repositories"}`;
}

export function describeImpact({ repositories, people, facts, preferences }: Impact): string {
  if (repositories + people + facts + preferences === 0) {
    return "Saving affects no repository, person or memory for now. Nothing is deleted.";
  }
  const memories = `${plural(facts, "fact")} and ${plural(preferences, "preference")}`;
  return `Saving affects ${countRepositories(repositories)}, ${countPeople(people)}, ${memories}. Nothing is deleted.`;
}

export function describeRetention({ days, setBy }: Retention): string {
  return `${days} days, ${setBy ? `set by the ${setBy.level} ${setBy.name}` : "the default"}`;
}

/** `reach` is all, selected or none, and `things` a plural. */
export function describeReach(reach: string, things: string, selected?: number): string {
  if (reach !== "selected") return `${reach === "all" ? "All" : "No"} ${things}`;
  return `Selected ${things}${selected === undefined ? "" : ` (${selected.toLocaleString("en-US")})`}`;
}
