import type { Tx } from "../../db/database.ts";
import type { Command } from "../../db/generated/client.ts";
import { confirmationsIn, parseCommentCommands } from "../../domain/comment-command.ts";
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
export type CommandRecord = Awaited<ReturnType<typeof readCommandRecord>>;

export async function readCommandRecord(context: Context, repository: Repository, comment: CommentEvent) {
  const key = { repositoryId: repository.id, kind: comment.kind, commentId: comment.id };
  const earlier = await context.db.command.findUnique({
    where: { repositoryId_kind_commentId: key },
    include: { memory: { select: { scope: true } } },
  });
  // Only the command counts: an edit elsewhere in the comment must not undo someone's correction of the fact.
  const hashOf = (body: string) => {
    const commands = parseCommentCommands(body);
    const counted = commands[0]?.verb === "confirm" ? confirmationsIn(commands) : [commands[0] ?? null];
    return context.keyring.keyedHash(counted.map((command) => JSON.stringify(command)).join());
  };
  const revision = {
    revisedAt: comment.revisedAt,
    bodyHash: hashOf(comment.body),
    previousBodyHash: comment.previousBody === undefined ? null : hashOf(comment.previousBody),
  };
  const skipsSome = parseCommentCommands(comment.body).some(({ verb }, index) => index > 0 && verb !== "confirm");
  const postscript = skipsSome ? replies.onlyTheFirst : "";
  return {
    earlier,
    /** False for a duplicate event, or one older than the last that was handled. */
    isLatest: !earlier || (comment.action === "edited" && isLaterRevision(earlier, revision)),
    /** Saves the outcome in the command's transaction, and queues the reply. */
    async save(tx: Tx, { reply, spent, createdMemoryId }: Outcome): Promise<void> {
      const sealedReply = reply === undefined ? undefined : context.keyring.seal(reply + postscript);
      const data = { ...revision, spent, memoryId: createdMemoryId, sealedReply };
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

type Revision = Pick<Command, "revisedAt" | "bodyHash" | "previousBodyHash">;

/** Timestamps have whole seconds. Within one, an edit's previous body gives the order. */
function isLaterRevision(earlier: Revision, { revisedAt, bodyHash, previousBodyHash }: Revision): boolean {
  if (bodyHash === earlier.bodyHash || revisedAt < earlier.revisedAt) return false;
  return (
    revisedAt > earlier.revisedAt || previousBodyHash === earlier.bodyHash || bodyHash !== earlier.previousBodyHash
  );
}
