import { personOf, type User, type WrittenComment } from "../../github/written-comments.ts";
import { bearsOnCommand, handleComment } from "../../operations/commands/handle-comment.ts";
import type { Context } from "../../operations/context.ts";
import type { CommentEvent } from "../../operations/learning/comment.ts";
import { takeComment } from "../../operations/learning/review-job.ts";
import type { Repository } from "../../operations/repositories/repository.ts";
import { firstSentAt } from "../../operations/system/deliveries.ts";
import { type Delivery, type InRepository, NOT_CONNECTED, repositoryOf, skip } from "./delivery.ts";

type Payload = InRepository & { sender: User; changes?: { body?: { from: string } } };

/** The steps that the three kinds of comment share. `written` is null if no person wrote it. */
export async function processComment(
  context: Context,
  delivery: Delivery<Payload>,
  givenAction: string,
  written: WrittenComment | null,
): Promise<void> {
  const { payload } = delivery;
  const action = (["created", "edited", "deleted"] as const).find((known) => known === givenAction);
  if (!action) return skip(context, delivery, "its action changes no text");
  const sender = personOf(payload.sender);
  if (!written || !sender) return skip(context, delivery, "its author or sender is a bot or a deleted account");
  const comment = { ...written, action, previousBody: payload.changes?.body?.from, sender };
  const isReview = comment.kind !== "issue_comment";
  const isCommand = bearsOnCommand(comment);
  if (!isReview && !isCommand) return skip(context, delivery, "the comment has no command");
  const repository = await repositoryOf(context, payload);
  if (!repository) return skip(context, delivery, NOT_CONNECTED);
  const isDeleted = await wasDeletedSince(context, delivery.id, repository, comment);
  if (isDeleted) return skip(context, delivery, "the comment has since been deleted");
  if (isReview) await takeComment(context, repository, comment);
  if (isCommand) await handleComment(context, repository, comment);
}

/** Asks GitHub only for a redelivered webhook, when the deletion's own event may be lost or still to come. */
async function wasDeletedSince(context: Context, deliveryId: string, repository: Repository, comment: CommentEvent) {
  const { action, kind, id } = comment;
  if (action === "deleted" || kind === "review" || !(await firstSentAt(context, deliveryId))) return false;
  return !(await context.github.hasComment(repository, kind, id));
}
