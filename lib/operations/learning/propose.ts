import { take } from "../../base/take.ts";
import { excerptOf } from "../../citations/anchor.ts";
import type { Citation, LineRange } from "../../domain/citation.ts";
import type { Question } from "../../domain/judgement.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { caselessKey } from "../../domain/statement.ts";
import type { WordedRule } from "../../learning/reviews/verdict.ts";
import { restates } from "../../similarity/rules.ts";
import type { Context } from "../context.ts";
import { findFacts } from "../facts/fact.ts";
import type { CachedMemory } from "../memories/memory-cache.ts";
import { openFactCache } from "../memories/open-cache.ts";
import { loadRepository, type Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { CommentAnalysis } from "./analyze-comment.ts";
import { consultModel, mayConsultModel } from "./consult-model.ts";
import { guardedRequest, keyOf } from "./learned-fact.ts";
import { placeOf } from "./review-comment.ts";

/** The fact that a comment would become. */
export interface Proposal {
  request: StoreRequest;
  /** The classifier's wording, where a model gave another. */
  plain?: StoreRequest;
  /** The fact that already says this. */
  twinId?: string;
  isSameStatement: boolean;
  /** Only the model took the comment for this rule. */
  byModel: boolean;
  /** Other lines of the commented file, which the model chose to cite. */
  range?: LineRange;
  contradicts?: string;
}

const COMPARED = 30;
const LINES_AROUND = 20;

/** The classifier runs first: known rules cost no model call, and a model failure loses nothing. */
export async function proposalOf(
  context: Context,
  analysis: CommentAnalysis,
  rule: WordedRule | undefined,
  isRule: boolean,
): Promise<Proposal | null> {
  const { repository, comment } = analysis;
  const requestFor = ({ fact, subject, paths }: WordedRule, model?: string) =>
    guardedRequest("review", { fact, subject, paths, source: { url: comment.url, model } });
  const plain = rule && (await requestFor(rule));
  const neighbours = await neighboursOf(context, repository, plain?.fact ?? comment.body.slice(0, 1000));
  const twin = plain && (await twinOf(context, analysis, plain, neighbours));
  if (plain && twin) return { request: plain, ...twin, byModel: false };

  const judgement =
    (await mayConsultModel(context, repository)) &&
    (await consultModel(context, repository, await questionOn(context, analysis, neighbours)));
  if (judgement && !judgement.durable) return null;
  const request = judgement && (await requestFor(judgement, judgement.model));
  if (judgement && request) {
    const { range, contradicts, sameAs } = judgement;
    const same = sameAs ? { twinId: sameAs, isSameStatement: false } : await twinOf(context, analysis, request, []);
    const byModel = !(plain && isRule) || same !== undefined;
    return { request, plain: plain ?? undefined, isSameStatement: false, ...same, byModel, range, contradicts };
  }
  return plain && isRule ? { request: plain, isSameStatement: false, byModel: false } : null;
}

/** Stale facts are left out, so that restating one on code that supports it makes a new suggestion. */
async function neighboursOf(context: Context, stale: Repository, text: string): Promise<CachedMemory[]> {
  const repository = (await loadRepository(context, { id: stale.id })) ?? stale;
  const now = context.clock.now().getTime();
  const isLive = ({ expiresAt, row }: CachedMemory) => expiresAt > now && row.verification !== "stale";
  const { ranked } = (await openFactCache(context, repository)).index.rank({ query: text }, isLive);
  return take(ranked, COMPARED).map(({ item }) => item);
}

async function twinOf(
  context: Context,
  { repository, comment }: CommentAnalysis,
  request: StoreRequest,
  neighbours: CachedMemory[],
) {
  const key = keyOf(request);
  const caseless = caselessKey(request.fact, request.paths ?? []);
  // A learned fact keeps the caseless key of its first wording. Skip it if a person edited it, perhaps into the opposite.
  const learnedFact = await context.db.learnedFact.findFirst({
    where: { repositoryId: repository.id, kind: "review", keys: { has: caseless }, memory: { writtenBy: LEARNER } },
  });
  const found = await findFacts(context, repository, {
    OR: [{ statementKey: key }, { id: learnedFact?.memoryId ?? "" }],
  });
  // The same words with code in another case, such as `-d` and `-D`, are another rule.
  const same = found.find(
    ({ statementKey, text, globs }) => statementKey === key || caselessKey(text, globs) !== caseless,
  );
  if (same) return { twinId: same.id, isSameStatement: true };
  // An edited comment does not restate its own earlier words: it replaces them.
  const twin = neighbours.find(({ text, row }) => row.sourceUrl !== comment.url && restates(text, request.fact));
  return twin && { twinId: twin.id, isSameStatement: false };
}

async function questionOn(
  context: Context,
  { repository, comment }: CommentAnalysis,
  neighbours: CachedMemory[],
): Promise<Question> {
  const others = neighbours.filter(({ row }) => row.sourceUrl !== comment.url);
  const question = { comment: comment.body, neighbours: await withCitedPaths(context, others) };
  const place = placeOf(comment);
  const reader = readerOf(context, repository);
  const commit = place && (await findCommit(context, repository, place.commit));
  const entry = place && commit && (await reader.entry(commit, place.path));
  const file = entry && entry.kind === "file" && (await reader.text(entry.id));
  if (!place || !file || typeof file === "string") return question;
  const shown = { start: Math.max(1, place.range.start - LINES_AROUND), end: place.range.end + LINES_AROUND };
  // Mask with the surrounding lines, since the range may cut a private key in half.
  const { lines } = excerptOf(file, shown);
  return { ...question, code: { path: place.path, firstLine: shown.start, lines, commented: place.range } };
}

/** Both where the cited code is and where it was, since it may have moved into a sensitive file or out of one. */
async function withCitedPaths(context: Context, facts: CachedMemory[]): Promise<Question["neighbours"]> {
  const where = { id: { in: facts.map(({ id }) => id) } };
  const rows = await context.db.memory.findMany({ where, select: { id: true, citations: true } });
  return facts.flatMap(({ id, text, paths }) => {
    const citations = rows.find((row) => row.id === id)?.citations as Citation[] | undefined;
    const anchors = citations?.flatMap((citation) => (citation.type === "file" ? citation.anchors : []));
    return anchors ? { id, text, citedPaths: [...paths, ...anchors.map(({ path }) => path)] } : [];
  });
}
