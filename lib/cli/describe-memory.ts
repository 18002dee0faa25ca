import { formatPlace } from "../domain/citation.ts";
import type { CitationView, MemoryView } from "../domain/memory.ts";

/** On one line, so that stored text cannot pass for further results. */
function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

export function describeMemory(memory: MemoryView, remark?: string): string {
  const labels = [
    memory.scope === "user" ? "preference" : memory.verification,
    memory.earlierWordingOf ? "earlier wording" : memory.state !== "active" && memory.state,
    memory.contested && "contested",
    remark,
  ];
  const details = [...memory.citations.flatMap(describeCitation), `id ${memory.id}`];
  const reason = memory.verification !== "unanchored" && memory.verificationReason;
  const lines = [
    `[${labels.filter(Boolean).join(", ")}] ${memory.fact}`,
    details.join(", "),
    ...(reason ? [reason] : []),
  ];
  return lines.map(oneLine).join("\n  ");
}

function describeCitation(citation: CitationView): string[] {
  if (citation.type === "text") return [];
  const place = formatPlace(citation.path, citation.lineStart, citation.lineEnd);
  return [citation.status === "intact" ? place : `${place} (${citation.status})`];
}
