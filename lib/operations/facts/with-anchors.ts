import type { Citation, TextCitation } from "../../domain/citation.ts";
import type { MemoryView } from "../../domain/memory.ts";
import type { Candidate } from "../../domain/recall.ts";
import { anchorsToShow } from "../../domain/shown-citation.ts";
import type { MemoryRow } from "../memories/memory-row.ts";
import type { Access } from "../repositories/open-repository.ts";
import { maySeeAnchor } from "./present-fact.ts";

/**
 * The fact with its anchors, for a client. Batches with someone else's unpushed snippet are left out; null if no code
 * remains.
 */
export function withAnchors(
  view: MemoryView,
  { citations, placements }: MemoryRow,
  { actor, repository }: Access,
): Candidate | null {
  const visible = citations.map((citation, position): Citation => {
    if (citation.type === "text") return view.citations[position] as TextCitation;
    const shown = anchorsToShow(citation, repository.account.sensitivePaths, placements[position]);
    const anchors = shown.filter((anchor) => maySeeAnchor(citation, anchor, actor));
    const { batch, unsupportedAt, answers } = citation;
    return { type: "file", anchors, batch, unsupportedAt, answers };
  });
  const hidden = new Set(
    visible.flatMap((cited) => (cited.type === "file" && cited.anchors.length === 0 ? cited.batch : [])),
  );
  const isKept = (_: unknown, position: number) => {
    const cited = visible[position];
    return cited?.type === "text" || !hidden.has(cited?.batch ?? 0);
  };
  const anchored = visible.filter(isKept);
  if (hidden.size > 0 && !anchored.some(({ type }) => type === "file")) return null;
  return {
    ...view,
    citations: view.citations.filter(isKept),
    anchored,
    score: null,
    replacedBy: [],
    contradictedBy: [],
  };
}
