import { type QueuedSuggestion, rankSuggestions } from "../../db/suggestion-queries.ts";
import type { Actor } from "../../domain/access.ts";
import type { Suggestion } from "../../domain/learning.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { anchorsToShow } from "../../domain/shown-citation.ts";
import { opposes } from "../../similarity/rules.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { proposedVersion } from "../memories/edits.ts";
import type { CachedMemory } from "../memories/memory-cache.ts";
import type { RecallView } from "../memories/recall-view.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { revisionAt } from "../repositories/resolve-ref.ts";
import { type Fact, factsById } from "./fact.ts";
import { maySeeAnchor, viewProposedFact } from "./present-fact.ts";
import { recallViewOfFacts } from "./recall-view.ts";

const EXCERPTS = 2;
const EXCERPT_LINES = 6;
const COMPARED = 10;
const RIVALS = 3;

/** Stored suggestions and edits first, then learned ones by confidence. */
export async function listSuggestions(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<Page<Suggestion>> {
  const access = await openRepository(context, actor, key, "browse");
  const { repository } = access;
  const { limit, cursor } = parseRequest(pageRequest, input);
  const list = `suggestions ${repository.id}`;
  const after = readCursor<QueuedSuggestion>(context, list, cursor);
  const queue = await rankSuggestions(context.db, repository.id, context.clock.now(), { after, take: limit + 1 });
  const shown = new Map(queue.slice(0, limit).map((entry) => [entry.id, entry]));
  const reviewComments = await context.db.reviewComment.findMany({
    where: { memoryId: { in: [...shown.keys()] } },
    orderBy: { revisedAt: "asc" },
  });
  const authors = await context.db.user.findMany({
    where: { id: { in: reviewComments.map(({ authorId }) => authorId) } },
    select: { id: true, login: true },
  });
  const revision = await revisionAt(context, repository);
  const recallView = await recallViewOfFacts(context, access, revision);
  const present = async (stored: Fact): Promise<Suggestion> => {
    const fact = proposedVersion(stored);
    const { kind, rank } = shown.get(fact.id) as QueuedSuggestion;
    return {
      ...(await viewProposedFact(context, access, stored, revision)),
      learnedFrom: kind,
      confidence: kind && Math.round(rank * 100) / 100,
      comments: reviewComments
        .filter(({ memoryId }) => memoryId === fact.id)
        .map(({ authorId, pullNumber, outcome, linesChanged }) => {
          return { author: authors.find(({ id }) => id === authorId)?.login ?? "", pullNumber, outcome, linesChanged };
        }),
      excerpts: excerptsOf(fact, access),
      rivals: rivalsOf(recallView, fact),
    };
  };
  return {
    items: await Promise.all((await factsById(context, repository, [...shown.keys()])).map(present)),
    nextCursor: queue.length > limit ? writeCursor(context, list, queue[limit - 1]) : null,
  };
}

function excerptsOf({ citations, placements }: Fact, { actor: viewer, repository }: Access): Suggestion["excerpts"] {
  const excerpts = citations.flatMap((citation, index) => {
    const anchor =
      citation.type === "file"
        ? anchorsToShow(citation, repository.account.sensitivePaths, placements[index]).at(-1)
        : undefined;
    if (citation.type !== "file" || !anchor?.excerpt || !anchor.range || !maySeeAnchor(citation, anchor, viewer))
      return [];
    return { path: anchor.path, lineStart: anchor.range.start, lines: anchor.excerpt.lines.slice(0, EXCERPT_LINES) };
  });
  return excerpts.slice(0, EXCERPTS);
}

function rivalsOf({ cache: { index }, holds }: RecallView, fact: Fact): Suggestion["rivals"] {
  const replaced = fact.replacesIds
    .flatMap((id) => index.get(id) ?? [])
    .filter((item) => holds(item) && item.row.earlierWordingOf !== fact.id);
  const isOther = (item: CachedMemory) =>
    holds(item) &&
    ["active", "suggested"].includes(item.row.state) &&
    item.id !== fact.id &&
    !fact.replacesIds.includes(item.id);
  const similar = index.similarTo({ ...fact, paths: [] }, isOther, COMPARED).flatMap(({ item, relation: found }) => {
    const relation = found === "related" && opposes(fact.text, item.text) ? "contradiction" : found;
    return relation === "rewording" || relation === "contradiction" ? { id: item.id, fact: item.text, relation } : [];
  });
  return [
    ...replaced.map(({ id, text }) => ({ id, fact: text, relation: "replaces" as const })),
    ...similar.slice(0, RIVALS),
  ];
}
