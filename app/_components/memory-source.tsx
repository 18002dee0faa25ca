import { learnedSources } from "@/lib/domain/learning.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

const names = new Map<string | undefined, string>([
  [learnedSources.review, "Pull request comment"],
  [learnedSources.instructions, "Instruction file"],
  [learnedSources.contributing, "Contributing guide"],
  [learnedSources.commands, "Build file or workflow"],
  [learnedSources.history, "Commit history"],
  [undefined, "API"],
]);

export function MemorySource({ source: { agent, model, url } }: Pick<MemoryView, "source">) {
  const name = [names.get(agent) ?? agent, model].filter(Boolean).join(", ");
  if (!url) return name;
  return (
    <a href={url} rel="noreferrer" className="link">
      {name}
    </a>
  );
}
