import type { MemoryView } from "@/lib/domain/memory.ts";

export function MemorySource({ source: { agent, model, url } }: Pick<MemoryView, "source">) {
  const name = agent === "pull-request" ? "Pull request comment" : [agent ?? "API", model].filter(Boolean).join(", ");
  if (!url) return name;
  return (
    <a href={url} rel="noreferrer" className="link">
      {name}
    </a>
  );
}
