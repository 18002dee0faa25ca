import { isRefusal } from "../../base/errors.ts";
import { personActor, roleAllows, voterOf } from "../../domain/access.ts";
import { type CommentCommand, parseCommentCommand } from "../../domain/comment-command.ts";
import type { Person } from "../../github/directory.ts";
import type { Context } from "../context.ts";
import { saveConfirmation } from "../facts/confirm-fact.ts";
import { eraseFacts } from "../facts/delete-facts.ts";
import { requireFact } from "../facts/fact.ts";
import { rememberPerson } from "../people/sign-in.ts";
import { openRepository, roleIn } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { findCommit } from "../repositories/resolve-ref.ts";
import { type CommandRecord, type Outcome, readCommandRecord } from "./command-record.ts";
import type { CommentEvent } from "./comment.ts";
import { listPullFacts } from "./list-pull-facts.ts";
import { rememberComment, reviseRemembered } from "./remember-comment.ts";
import { replies } from "./replies.ts";

/** Acts on a comment's command once, in whatever order and however often its events arrive. */
export async function handleComment(context: Context, repository: Repository, comment: CommentEvent): Promise<void> {
  const record = await readCommandRecord(context, repository, comment);
  const settle = (outcome: Outcome) => context.db.$transaction((tx) => record.save(tx, outcome));
  const roleOf = ({ userId, login }: Person) => roleIn(context, repository, personActor(userId, login));

  if (comment.action === "deleted") return retract(context, repository, comment, record);
  if (!record.isNews) return;
  const command = parseCommentCommand(comment.body);
  const createdId = record.earlier?.memoryId;
  if (createdId && !command)
    return settle({ reply: replies.withdrawn(createdId, pageUrlOf(context, repository, createdId)) });
  const revisesFact = createdId && command?.verb === "remember" && !command.forMe;
  if (!command || (record.earlier?.spent && !revisesFact) || (await roleOf(comment.sender)) === "none")
    return settle({});
  // A writer who tidies someone else's comment does not thereby teach what that person could not.
  const isOthersComment = comment.sender.userId !== comment.author.userId;
  if (isOthersComment && !revisesFact && !roleAllows(await roleOf(comment.author), "change")) return settle({});

  try {
    const answer = await runCommand(context, repository, comment, record, command);
    if (answer !== undefined) await settle({ reply: answer });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    await settle({ reply: replies.refused(error) });
  }
  context.queue.wake("reply");
}

/** Returns the answer of a command that changes nothing. The others save theirs together with the change. */
async function runCommand(
  context: Context,
  repository: Repository,
  comment: CommentEvent,
  record: CommandRecord,
  command: CommentCommand,
): Promise<string | undefined> {
  if (command.verb === "help") return replies.help;
  if (command.verb === "remember" && command.forMe) return replies.noPreferences;
  const actor = await rememberPerson(context, comment.sender);
  const access = await openRepository(context, actor, repository.id, command.verb === "list" ? "browse" : "change");
  const pull = await context.github.pull(repository, comment.pullNumber);
  if (!pull) return undefined;

  if (command.verb === "remember") {
    const [scene, createdId] = [{ access, comment, pull, record }, record.earlier?.memoryId];
    await (createdId
      ? reviseRemembered(context, scene, createdId, command.text)
      : rememberComment(context, scene, command.text));
  } else if (command.verb === "forget") {
    const { id } = await requireFact(context, repository, command.id);
    await eraseFacts(context, access, { id }, (tx) => record.save(tx, { spent: true, reply: replies.forgotten(id) }));
  } else if (command.verb === "confirm") {
    const commit = await findCommit(context, repository, pull.mergeCommit ?? pull.headCommit);
    await saveConfirmation(context, access, command.id, commit, (tx, { id }) =>
      record.save(tx, { spent: true, reply: replies.confirmed(id, pageUrlOf(context, repository, id)) }),
    );
  } else {
    return listPullFacts(context, repository, pull);
  }
  return undefined;
}

/** Deleting a comment deletes the fact that it created, unless someone else has upvoted that. */
async function retract(
  context: Context,
  repository: Repository,
  comment: CommentEvent,
  record: CommandRecord,
): Promise<void> {
  const id = record.earlier?.memoryId;
  const actor = personActor(comment.sender.userId, comment.sender.login);
  const role = id ? await roleIn(context, repository, actor) : "none";
  if (!id || !roleAllows(role, "change")) return context.db.$transaction((tx) => record.save(tx, { spent: true }));
  const author = voterOf(personActor(comment.author.userId, comment.author.login));
  const unendorsed = { id, votes: { none: { up: true, voter: { not: author } } } };
  await eraseFacts(context, { actor, repository, role }, unendorsed, (tx) => record.save(tx, { spent: true }));
}
