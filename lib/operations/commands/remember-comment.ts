import { findCitationsInSentence } from "../../citations/parse.ts";
import { mergeCitations } from "../../citations/reanchor.ts";
import type { Tx } from "../../db/database.ts";
import type { PersonActor } from "../../domain/access.ts";
import { type Citation, formatPlace } from "../../domain/citation.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { checkCitationCount } from "../../domain/limits.ts";
import { caselessKey } from "../../domain/statement.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { anchorCitation } from "../facts/anchor-citations.ts";
import { saveEdit } from "../facts/edit-fact.ts";
import { citationsAfter } from "../facts/follow-pull.ts";
import { saveStatement } from "../facts/store-fact.ts";
import { activate, isStatedByAnotherWriter } from "../learning/auto-approve.ts";
import { type CommentEvent, checkedRequest, commentedCode, quoteOf } from "../learning/comment.ts";
import { refuseIfDeletedSince } from "../memories/tombstones.ts";
import { savePreferenceEdit } from "../preferences/edit-preference.ts";
import { openAsAuthor } from "../preferences/preference.ts";
import { savePreference } from "../preferences/store-preference.ts";
import type { Access } from "../repositories/open-repository.ts";
import { githubUrlOf, pageUrlOf, type Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { CommandRecord } from "./command-record.ts";
import { replies } from "./replies.ts";

interface CommandInput {
  access: Access;
  comment: CommentEvent;
  pull: Pull;
  record: CommandRecord;
}

/** Stores a fact that cites the commented lines, the places that its text names, and the comment. */
export async function rememberComment(context: Context, input: CommandInput, text: string): Promise<void> {
  const { access, comment, pull, record } = input;
  const request = checkedRequest(comment, text);
  guardText("citation", comment.place?.path);
  const statement = { repositoryId: access.repository.id, key: caselessKey(request.fact, []) };
  await refuseIfDeletedSince(context, statement, comment.revisedAt);
  const cited = [...(await commentedCode(context, input, text)), ...(await mentionedCode(context, input, text))];
  // The pull request may have moved on, or been merged, before this event is handled.
  const citations = await citationsAfter(context, access.repository, pull, {
    text,
    citations: [...cited, quoteOf(comment, text)],
  });
  const { repository, actor } = access;
  await saveStatement(context, access, request, citations, async (tx, { outcome, memory: stored }) => {
    const voice = { userId: comment.sender.userId, pullNumber: pull.number };
    const seconds = stored.sourceModel === null && (await isStatedByAnotherWriter(tx, repository, stored, voice));
    const memory = seconds ? await activate(context, tx, repository, stored, actor, pull.number) : stored;
    await record.save(tx, {
      reply: replies[outcome](memory, pageUrlOf(context, repository, memory.id), repository.defaultBranch),
      ...(outcome === "created" && { spent: true, createdMemoryId: memory.id }),
    });
  });
}

/** Carries an edit of the comment over to the fact that it created. */
export async function reviseRemembered(context: Context, input: CommandInput, id: string, text: string): Promise<void> {
  const { access, comment, pull, record } = input;
  const reader = readerOf(context, access.repository);
  const { fact } = checkedRequest(comment, text);
  const mentioned = await mentionedCode(context, input, text);
  const followed = await citationsAfter(context, access.repository, pull, { text, citations: mentioned });
  const mentions = new Set(mentioned.map((citation) => citation.type === "file" && citation.mention));
  const commit = await findCommit(context, access.repository, pull.mergeCommit ?? pull.headCommit);
  const stays = (citation: Citation) =>
    citation.type === "text" ? citation.url !== comment.url : !citation.mention || mentions.has(citation.mention);
  const cite = (known: Citation[]) =>
    mergeCitations(reader, { text, citations: known.filter(stays) }, [...followed, quoteOf(comment, text)]);
  await saveEdit(context, access, id, { fact }, { commit, cite }, (tx, edited) =>
    record.save(tx, {
      reply: replies.created(edited, pageUrlOf(context, access.repository, id), access.repository.defaultBranch),
    }),
  );
}

async function mentionedCode(
  context: Context,
  { access, comment, pull }: CommandInput,
  fact: string,
): Promise<Citation[]> {
  const { place } = comment;
  const written = findCitationsInSentence(fact, githubUrlOf(context, access.repository));
  checkCitationCount(written.length + (place ? 2 : 1));
  const commit = await findCommit(context, access.repository, place?.commit ?? pull.headCommit);
  const seen = new Set(place ? [formatPlace(place.path, place.range?.start, place.range?.end)] : []);
  const citations: Citation[] = [];
  for (const parsed of written) {
    const mention = formatPlace(parsed.path, parsed.range?.start, parsed.range?.end);
    if (seen.has(mention)) continue;
    seen.add(mention);
    const citation = await anchorCitation(context, access, parsed, { fact, commit, refName: "this pull request" });
    if (citation.type === "file") citations.push({ ...citation, mention, pullNumber: pull.number });
  }
  return citations;
}

interface PreferenceCommand {
  actor: PersonActor;
  repository: Repository;
  comment: CommentEvent;
  record: CommandRecord;
}

/** Stores a preference that quotes the comment, or carries an edit of the comment over to the one that it created. */
export async function rememberForMe(context: Context, input: PreferenceCommand, text: string): Promise<void> {
  const { actor, repository, comment, record } = input;
  const author = await openAsAuthor(context, actor);
  const request = checkedRequest(comment, text);
  const said = { quotes: [quoteOf(comment, text)], origins: [`${repository.id}`] };
  const reply = replies.preferenceKept(`${context.publicUrl}/settings`);
  const createdId = record.earlier?.memoryId;
  if (createdId) {
    const saveReply = (tx: Tx) => record.save(tx, { reply });
    await savePreferenceEdit(context, author, createdId, { fact: request.fact }, () => said, saveReply);
    return;
  }
  const statement = { repositoryId: null, authorId: actor.userId, key: caselessKey(request.fact, []) };
  await refuseIfDeletedSince(context, statement, comment.revisedAt);
  await savePreference(context, author, request, said, (tx, { outcome, memory }) =>
    record.save(tx, outcome === "created" ? { reply, spent: true, createdMemoryId: memory.id } : { reply }),
  );
}
