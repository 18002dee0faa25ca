import type { Tx } from "../../db/database.ts";
import type { Command, MemoryScope } from "../../db/generated/client.ts";
import { countCommands, parseCommentCommand } from "../../domain/comment-command.ts";
import type { Context } from "../context.ts";
import { versionConflict } from "../facts/write-facts.ts";
import type { CommentEvent } from "../learning/comment.ts";
import type { Repository } from "../repositories/repository.ts";
import { replies } from "./replies.ts";

export interface Outcome {
  reply?: string;
  /** The command has taken effect, so later edits of the comment do not run it again. */
  spent?: boolean;
  createdMemoryId?: string;
}

/** What Ibid has done about one comment so far. */
export interface CommandRecord {
  earlier: (Command & { memory: { scope: MemoryScope } | null }) | null;
  /** False for a duplicate event, or one older than the last that was handled. */
  isNews: boolean;
  /** Saves the outcome in the command's transaction, and queues the reply. */
  save(tx: Tx, outcome: Outcome): Promise<void>;
}

export async function readCommandRecord(
  context: Context,
  repository: Repository,
  comment: CommentEvent,
): Promise<CommandRecord> {
  const key = { repositoryId: repository.id, kind: comment.kind, commentId: comment.id };
  const earlier = await context.db.command.findUnique({
    where: { repositoryId_kind_commentId: key },
    include: { memory: { select: { scope: true } } },
  });
  // Only the command counts: an edit elsewhere in the comment must not undo someone's correction of the fact.
  const hashOf = (body: string) => context.keyring.keyedHash(JSON.stringify(parseCommentCommand(body) ?? null));
  const bodyHash = hashOf(comment.body);
  const previousBodyHash = comment.previousBody === undefined ? null : hashOf(comment.previousBody);
  const postscript = countCommands(comment.body) > 1 ? replies.onlyTheFirst : "";
  return {
    earlier,
    isNews:
      !earlier ||
      (comment.action === "edited" && isLaterRevision(earlier, comment.revisedAt, bodyHash, previousBodyHash)),
    async save(tx, { reply, spent, createdMemoryId }) {
      const sealedReply = reply === undefined ? undefined : context.keyring.seal(reply + postscript);
      const data = {
        revisedAt: comment.revisedAt,
        bodyHash,
        previousBodyHash,
        spent,
        memoryId: createdMemoryId,
        sealedReply,
      };
      const { pullNumber, threadId } = comment;
      const { count } = earlier
        ? await tx.command.updateMany({ where: { ...key, bodyHash: earlier.bodyHash }, data })
        : await tx.command.createMany({ data: { ...key, ...data, pullNumber, threadId }, skipDuplicates: true });
      if (count === 0) throw versionConflict();
      if (reply === undefined) return;
      const job = { repositoryId: `${repository.id}`, kind: comment.kind, commentId: `${comment.id}` };
      await context.queue.add(tx, "reply", `repository ${repository.id}`, job);
    },
  };
}

/** Timestamps have whole seconds. Within one, an edit's previous body gives the order. */
function isLaterRevision(
  earlier: Command,
  revisedAt: Date,
  bodyHash: string,
  previousBodyHash: string | null,
): boolean {
  if (bodyHash === earlier.bodyHash || revisedAt < earlier.revisedAt) return false;
  return (
    revisedAt > earlier.revisedAt || previousBodyHash === earlier.bodyHash || bodyHash !== earlier.previousBodyHash
  );
}
