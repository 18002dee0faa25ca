import { learnedSources } from "@/lib/domain/learning.ts";
import { type MemoryView, NO_SOURCE } from "@/lib/domain/memory.ts";

const names = new Map<string, string>([
  [learnedSources.review, "Pull request comment"],
  [learnedSources.instructions, "Instruction file"],
  [learnedSources.contributing, "Contributing guide"],
  [learnedSources.commands, "Build file or workflow"],
  [learnedSources.history, "Commit history"],
  [NO_SOURCE, "API"],
]);

export const sourceName = (agent = NO_SOURCE) => names.get(agent) ?? agent;

/** Undoes `sourceName`, for a filter that is typed. */
export function sourceNamed(typed: string): string {
  return [...names].find(([, name]) => name.toLowerCase() === typed.trim().toLowerCase())?.[0] ?? typed;
}

export function MemorySource({ source: { agent, model, url } }: Pick<MemoryView, "source">) {
  const name = [sourceName(agent), model].filter(Boolean).join(", ");
  if (!url) return name;
  return (
    <a href={url} rel="noreferrer" className="link">
      {name}
    </a>
  );
}
