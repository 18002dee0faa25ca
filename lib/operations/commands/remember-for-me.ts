import type { Tx } from "../../db/database.ts";
import type { PersonActor } from "../../domain/access.ts";
import { caselessKey } from "../../domain/statement.ts";
import type { Context } from "../context.ts";
import { type CommentEvent, checkedRequest, quoteOf } from "../learning/comment.ts";
import { refuseIfDeletedSince } from "../memories/tombstones.ts";
import { savePreferenceEdit } from "../preferences/edit-preference.ts";
import { openAsAuthor } from "../preferences/preference.ts";
import { savePreference } from "../preferences/store-preference.ts";
import type { Repository } from "../repositories/repository.ts";
import type { CommandRecord } from "./command-record.ts";
import { replies } from "./replies.ts";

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
