import { isRefusal } from "../../base/errors.ts";
import type { Confirmation } from "../../domain/comment-command.ts";
import { limits } from "../../domain/limits.ts";
import { rememberPerson } from "../accounts/sign-in.ts";
import type { Context } from "../context.ts";
import { saveConfirmation } from "../facts/confirm-fact.ts";
import type { CommentEvent } from "../learning/comment.ts";
import { isWaiting } from "../memories/edits.ts";
import { revisionOf } from "../memories/memory-row.ts";
import { type Access, openRepository } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { findCommit } from "../repositories/resolve-ref.ts";
import { namedFact } from "./named-fact.ts";
import { replies } from "./replies.ts";

/** Runs a comment's `/ibid confirm` lines, and tells each outcome. A line that is refused does not stop the others. */
export async function confirmLines(
  context: Context,
  repository: Repository,
  comment: CommentEvent,
  lines: Confirmation[],
): Promise<string | undefined> {
  const access = await openRepository(context, await rememberPerson(context, comment.sender), repository.id, "change");
  const pull = await context.github.pull(repository, comment.pullNumber);
  if (!pull) return undefined;
  const commit = await findCommit(context, repository, pull.mergeCommit ?? pull.headCommit);
  const outcomes: string[] = [];
  for (const line of lines.slice(0, limits.confirmationsPerComment)) {
    const { reply, isDone } = await confirm(context, access, comment, line, commit);
    if (lines.length === 1) return reply;
    outcomes.push(`- ${isDone ? reply : replies.about(line.id, reply)}`);
  }
  return outcomes.join("\n") + (lines.length > outcomes.length ? replies.tooManyLines(outcomes.length) : "");
}

async function confirm(
  context: Context,
  access: Access,
  { kind, id: commentId }: CommentEvent,
  { id: written, revision }: Confirmation,
  commit: string | null,
): Promise<{ reply: string; isDone?: true }> {
  const { repository } = access;
  try {
    const fact = await namedFact(context, access, written);
    const { id } = fact;
    const url = pageUrlOf(context, repository, id);
    const record = { memoryId: id, kind, commentId };
    // A retry or an edit of the comment must not vouch for code that was pushed since.
    if ((await context.db.confirmation.count({ where: record })) === 0) {
      const isUnseen = revision ? revision !== revisionOf(fact) : fact.edits > 0 && isWaiting(fact);
      if (isUnseen) return { reply: replies.revisionNeeded(fact, url) };
      await saveConfirmation(context, access, id, { commit, revision: revisionOf(fact) }, async (tx) => {
        await tx.confirmation.createMany({ data: record, skipDuplicates: true });
      });
    }
    return { reply: replies.confirmed(id, url), isDone: true };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { reply: replies.refused(error) };
  }
}
