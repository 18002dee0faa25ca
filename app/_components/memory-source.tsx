import { lessonSources } from "@/lib/domain/learning.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

const names = new Map<string | undefined, string>([
  [lessonSources.review, "Pull request comment"],
  [lessonSources.instructions, "Instruction file"],
  [lessonSources.contributing, "Contributing guide"],
  [lessonSources.commands, "Build file or workflow"],
  [lessonSources.history, "Commit history"],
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
