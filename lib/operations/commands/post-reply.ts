import type { Attempt, JobData } from "../../db/queue.ts";
import type { Context } from "../context.ts";
import { findRepository } from "../repositories/open-repository.ts";

/** Posts a command's reply, or updates it after the comment was edited. */
export async function postReply(context: Context, job: JobData["reply"], attempt: Attempt): Promise<void> {
  const key = { repositoryId: BigInt(job.repositoryId), kind: job.kind, commentId: BigInt(job.commentId) };
  const command = await context.db.command.findFirst({ where: key });
  const sealedReply = command?.sealedReply;
  if (!command || !sealedReply) return;
  // Clear only this reply: an edit may have stored a newer one, which its own job posts.
  const clear = () => context.db.command.updateMany({ where: { ...key, sealedReply }, data: { sealedReply: null } });
  try {
    const repository = await findRepository(context, key.repositoryId);
    if (repository) {
      const thread = { pullNumber: command.pullNumber, reviewCommentId: command.threadId };
      const marker = `<!-- ibid:${context.keyring.keyedHash(Object.values(key).join(" ")).slice(0, 20)} -->`;
      const body = `${context.keyring.open(sealedReply)}\n\n${marker}`;
      // An earlier attempt may have posted the reply and lost GitHub's response.
      let replyId =
        command.replyId ??
        (command.replyAttempted ? await context.github.findBotComment(repository, thread, marker) : null);
      const where = { ...key, replyId: command.replyId };
      // Another server may have taken over the job and replied while this one was paused.
      if ((await context.db.command.updateMany({ where, data: { replyAttempted: true } })).count === 0) return;
      // Do not post during shutdown: the request could still be in flight when another server retries the job.
      attempt.stopping.throwIfAborted();
      if (replyId) await context.github.updateComment(repository, thread, replyId, body);
      else replyId = await context.github.postComment(repository, thread, body);
      await context.db.command.updateMany({ where: key, data: { replyId } });
    }
  } catch (error) {
    if (attempt.last) await clear();
    throw error;
  }
  await clear();
}
