import type { Attempt, JobData } from "../../db/queue.ts";
import type { Context } from "../context.ts";
import { findRepository } from "../repositories/open-repository.ts";

/** Posts a command's one answer, or rewrites it after the comment was edited. */
export async function postReply(context: Context, job: JobData["reply"], attempt: Attempt): Promise<void> {
  const key = { repositoryId: BigInt(job.repositoryId), kind: job.kind, commentId: BigInt(job.commentId) };
  const command = await context.db.command.findFirst({ where: key });
  const sealedReply = command?.sealedReply;
  if (!command || !sealedReply) return;
  // An edit may have left a newer answer meanwhile, which its own job will post.
  const clear = () => context.db.command.updateMany({ where: { ...key, sealedReply }, data: { sealedReply: null } });
  try {
    const repository = await findRepository(context, key.repositoryId);
    if (repository) {
      const thread = { pullNumber: command.pullNumber, reviewCommentId: command.threadId };
      const marker = `<!-- ibid:${context.keyring.keyedHash(Object.values(key).join(" ")).slice(0, 20)} -->`;
      const body = `${context.keyring.open(sealedReply)}\n\n${marker}`;
      // An earlier attempt may have reached GitHub without its answer reaching us.
      let replyId =
        command.replyId ??
        (command.replyAttempted ? await context.github.findBotComment(repository, thread, marker) : null);
      const where = { ...key, replyId: command.replyId };
      // While this server stood still, another took the job over and replied.
      if ((await context.db.command.updateMany({ where, data: { replyAttempted: true } })).count === 0) return;
      // A post that began now could still be on its way when another server looks for it.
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
