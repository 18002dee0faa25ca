import { sha256 } from "../../base/keyring.ts";
import { citationsForNewText, mergeCitations } from "../../citations/reanchor.ts";
import { pullKey } from "../../citations/watch-keys.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { PersonActor } from "../../domain/access.ts";
import type { Citation, TextCitation } from "../../domain/citation.ts";
import { spokenText } from "../../domain/comment-command.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { caselessKey } from "../../domain/statement.ts";
import { keysOf } from "../../similarity/compare.ts";
import type { Context } from "../context.ts";
import { type Fact, factById, findFacts, voterIn } from "../facts/fact.ts";
import { citationsAfter } from "../facts/follow-pull.ts";
import { prepareVerdict } from "../facts/stored-verdict.ts";
import { claimStatement, updateFact, versionConflict, type Write, writeFacts } from "../facts/write-facts.ts";
import { castVote } from "../memories/cast-vote.ts";
import { keepWording } from "../memories/memory-row.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { linkReplaced } from "../memories/replacements.ts";
import { hasTombstone } from "../memories/tombstones.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { CommentAnalysis } from "./analyze-comment.ts";
import { activate, isStatedByAnotherWriter } from "./auto-approve.ts";
import { commentedCode, isQuoteOf, quoteOf } from "./comment.ts";
import { createLearnedFact, keyOf, learnerIn, unlessRefused } from "./learned-fact.ts";
import type { Proposal } from "./propose.ts";
import { isUndecided, reviewCommentKey, updateConfidence } from "./review-comment.ts";

export interface SuggestionInput extends CommentAnalysis, Proposal {
  author: PersonActor;
  /** The columns to update on the comment's row. */
  noted: Prisma.ReviewCommentUpdateManyMutationInput;
}

const QUOTED_CHARACTERS = 1500;

/** Null if the rule was rejected before, or is already stale. */
export async function suggestRule(context: Context, input: SuggestionInput): Promise<Fact | null> {
  const { repository, pull, request, plain, author, contradicts } = input;
  const keys = [...new Set([request, plain ?? request].flatMap(learnedKeysOf))];
  if (await hasTombstone(context, repository.id, keys)) return null;
  const citations = await citationsOf(context, input, request.fact);
  const head = await findCommit(context, repository);
  const verdict = await prepareVerdict(readerOf(context, repository), { text: request.fact, citations }, head);
  if (verdict(repository).verification === "stale") return null;
  const event = { cause: "review", by: author.login, pullNumber: pull.number } as const;
  const learnedFact = { kind: "review", request, keys, confidence: 0, author, event } as const;
  return writeFacts(context, repository.id, async (write) => {
    const fact = await createLearnedFact(context, repository, write, learnedFact, verdict(write));
    await linkReviewComment(write, input, fact);
    // It takes effect only if a writer approves the suggestion.
    if (contradicts) await unlessRefused(() => linkReplaced(context, write.tx, write.holder, fact.id, contradicts));
    return fact;
  });
}

/** Adds the comment as evidence to the fact that says the same. A second writer's comment approves it. */
export async function supportFact(context: Context, input: SuggestionInput, id: string): Promise<Fact> {
  const { repository, pull, comment, request, author, byModel } = input;
  const known = await factById(context, repository, id);
  if (!known) throw versionConflict();
  // A model's match does not change an approved fact, and a comment does not restore a hidden or replaced one.
  if (known.state !== "suggested" && (byModel || known.state !== "active")) {
    return writeFacts(context, repository.id, (write) => linkReviewComment(write, input, known));
  }
  const voice = { userId: author.userId, pullNumber: pull.number };
  // Auto-approval replaces a model's wording with the writer's, so no other fact may have that statement key.
  const isFree =
    known.sourceModel === null ||
    (await findFacts(context, repository, { statementKey: keyOf(request), id: { not: id } })).length === 0;
  const seconds = !byModel && isFree && (await isStatedByAnotherWriter(context.db, repository, known, voice));
  const rewords = seconds && known.sourceModel !== null;
  const { fact: text, paths: globs = [] } = rewords ? request : { fact: known.text, paths: known.globs };
  const reader = readerOf(context, repository);
  const head = await findCommit(context, repository);
  const isOwnQuote = (citation: Citation) => isQuoteOf(comment, citation);
  const others = { text, citations: known.citations.filter((citation) => !isOwnQuote(citation)) };
  if (rewords) others.citations = await citationsForNewText(reader, others, head, false);
  // An approved fact gets no new code citation, which could make it stale. Under required approval it gets no quote
  // either.
  const quotes = repository.requireApproval && known.state === "active" ? [] : [quoted(input)];
  const added = isUndecided(known) ? await citationsOf(context, input, text) : quotes;
  const citations = await mergeCitations(reader, others, added);
  const verdict = await prepareVerdict(reader, { ...known, text, citations }, head);
  return writeFacts(context, repository.id, async (write) => {
    const { tx } = write;
    const statementKey = keyOf({ fact: text, paths: globs });
    if (![null, id].includes(await claimStatement(context, tx, repository.id, statementKey))) throw versionConflict();
    const reworded = rewords && {
      text,
      globs,
      statementKey,
      subject: request.subject,
      sourceModel: null,
      replacesIds: [],
    };
    await updateFact(tx, known, { ...verdict(write), ...reworded });
    await keepWording(context, tx, known, text, author.login);
    const fact = await castVote(context, tx, id, voterIn({ ...learnerIn(repository), actor: author }), "implied");
    if (added.length > 0 && !known.citations.some(isOwnQuote)) {
      await recordActivity(context, tx, fact, { cause: "restated", by: author.login, pullNumber: pull.number });
    }
    await linkReviewComment(write, input, fact);
    return seconds ? activate(context, tx, repository, fact, author, pull.number) : fact;
  });
}

async function linkReviewComment({ tx, recheck }: Write, input: SuggestionInput, fact: Fact): Promise<Fact> {
  const { repository, comment, noted, byModel } = input;
  const { count } = await tx.reviewComment.updateMany({
    where: {
      ...reviewCommentKey(repository, comment),
      state: { not: "deleted" },
      OR: [{ memoryId: null }, { memoryId: fact.id }],
    },
    data: { ...noted, state: "taught", byModel, memoryId: fact.id },
  });
  if (count === 0) throw versionConflict();
  await updateConfidence(tx, fact.id);
  await recheck([{ ...fact, watchKeys: [...fact.watchKeys, pullKey(comment.pullNumber)] }]);
  return fact;
}

/**
 * Hashes of the statement, of the statement without globs, and of its topic and claim. A tombstone on any blocks the
 * rule.
 */
function learnedKeysOf(request: StoreRequest): string[] {
  const { topic, claim } = keysOf({ text: request.fact, globs: [] });
  return [
    caselessKey(request.fact, request.paths ?? []),
    caselessKey(request.fact, []),
    sha256(JSON.stringify([topic, claim])),
  ];
}

function quoted({ comment }: SuggestionInput): TextCitation {
  const words = spokenText(comment.body);
  const quote = words.length > QUOTED_CHARACTERS ? `${words.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : words;
  return quoteOf({ ...comment, sender: comment.author }, quote);
}

/** If the commented code cannot be read, only the comment is cited. */
async function citationsOf(context: Context, input: SuggestionInput, text: string): Promise<Citation[]> {
  const { repository, pull, range } = input;
  const { place } = input.comment;
  const comment = place && range ? { ...input.comment, place: { ...place, range } } : input.comment;
  const code = await unlessRefused(() =>
    commentedCode(context, { access: learnerIn(repository), comment, pull }, text),
  );
  return citationsAfter(context, repository, pull, { text, citations: [...(code ?? []), quoted(input)] });
}
