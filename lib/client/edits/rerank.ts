import { intentsOf } from "../../domain/intent.ts";
import type { Candidate, Candidates } from "../../domain/recall.ts";

/** The score multiplier for a fact that matches both the task and the edits. */
const NEARBY_BOOST = 1.5;
const PLACES_AFTER_TASK = 3;

const ranked = ({ facts }: Candidates) => facts.filter(({ score }) => score !== null);

/** Reranks the candidates, favouring facts near the recent edits. */
export function rerankByEdits(
  general: Candidates,
  nearby: Candidates,
  task: string | undefined,
  limit: number,
): Candidates {
  const scores = task?.trim() ? taskFirst(general, nearby, task) : nearbyFirst(general, nearby, Math.ceil(limit / 2));
  const byId = new Map([...nearby.facts, ...general.facts].map((fact) => [fact.id, fact]));
  const facts = [...byId.values()]
    .map((fact): Candidate => ({ ...fact, score: scores.get(fact.id) ?? null }))
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  // Without a task, the added facts had been counted as omitted.
  const gained = task?.trim() ? 0 : scores.size - ranked(general).length;
  return { ...general, facts, omitted: Math.max(0, general.omitted - gained) };
}

/** Nearby facts take only the first `places`, so that generally useful facts are not pushed out. */
function nearbyFirst(general: Candidates, nearby: Candidates, places: number): Map<string, number> {
  const order = [...new Set([...ranked(nearby).slice(0, places), ...ranked(general)].map(({ id }) => id))];
  return new Map(order.map((id, index) => [id, order.length - index]));
}

/** Appends a few nearby facts, since a task like "fix this" refers to the edits. A request for an explanation gets none. */
function taskFirst(general: Candidates, nearby: Candidates, task: string): Map<string, number> {
  const near = new Set(ranked(nearby).map(({ id }) => id));
  const scores = new Map(
    ranked(general).map(({ id, score }) => [id, (score ?? 0) * (near.has(id) ? NEARBY_BOOST : 1)]),
  );
  if (intentsOf(task).every((intent) => intent === "explaining")) return scores;
  const least = Math.min(1, ...scores.values());
  for (const [index, id] of [...near].slice(0, PLACES_AFTER_TASK).entries()) {
    if (!scores.has(id)) scores.set(id, least / (index + 2));
  }
  return scores;
}
