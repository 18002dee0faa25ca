import { type IbidError, isRefusal } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { findRestored } from "../../db/replacement-queries.ts";
import { personActor, roleAllows, voterOf } from "../../domain/access.ts";
import {
  type CommentCommand,
  type Confirmation,
  confirmationsIn,
  parseCommentCommand,
  parseCommentCommands,
} from "../../domain/comment-command.ts";
import { tellRestored } from "../../domain/memory.ts";
import type { Person } from "../../github/people.ts";
import { rememberPerson } from "../accounts/sign-in.ts";
import type { Context } from "../context.ts";
import { deleteFactBatch } from "../facts/delete-facts.ts";
import type { CommentEvent } from "../learning/comment.ts";
import { deletePreferenceBatch } from "../preferences/delete-preferences.ts";
import { openRepository, roleIn } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { type CommandRecord, type Outcome, readCommandRecord } from "./command-record.ts";
import { confirmLines } from "./confirm-lines.ts";
import { listPullFacts } from "./list-pull-facts.ts";
import { namedFact } from "./named-fact.ts";
import { rememberComment, rememberForMe, reviseRemembered } from "./remember-comment.ts";
import { replies } from "./replies.ts";

/** Also true if the command was edited out or the comment deleted, since its fact may have to be deleted. */
export function bearsOnCommand({ action, body, previousBody = "" }: CommentEvent): boolean {
  return action === "deleted" || Boolean(parseCommentCommand(body) || parseCommentCommand(previousBody));
}

/** Acts on a comment's command once, in whatever order and however often its events arrive. */
export async function handleComment(context: Context, repository: Repository, comment: CommentEvent): Promise<void> {
  const record = await readCommandRecord(context, repository, comment);
  const settle = (outcome: Outcome) => context.db.$transaction((tx) => record.save(tx, outcome));
  const roleOf = ({ userId, login }: Person) => roleIn(context, repository, personActor(userId, login));

  if (comment.action === "deleted") return retract(context, repository, comment, record);
  if (!record.isLatest) return;
  const commands = parseCommentCommands(comment.body);
  const [command] = commands;
  const createdId = record.earlier?.memoryId;
  const createdScope = record.earlier?.memory?.scope;
  if (createdId && createdScope === "repository" && !command)
    return settle({ reply: replies.withdrawn(createdId, pageUrlOf(context, repository, createdId)) });
  const isPersonal = command?.verb === "remember" && command.forMe;
  const revises = command?.verb === "remember" && createdScope === (isPersonal ? "user" : "repository");
  if (!command || (record.earlier?.spent && !revises) || (await roleOf(comment.sender)) === "none") return settle({});
  // A writer who edits someone else's comment cannot store a preference for them, or a fact that they could not store.
  const isOthersComment = comment.sender.userId !== comment.author.userId;
  if (isOthersComment && (isPersonal || (!revises && !roleAllows(await roleOf(comment.author), "change"))))
    return settle({});

  const orRefusal = (work: Promise<string | undefined>) =>
    work.catch((error) => {
      if (!isRefusal(error)) throw error;
      return refusalOf(context, error, isPersonal);
    });
  const lines = confirmationsIn(commands);
  const outcomes = lines.length > 0 ? await orRefusal(confirmLines(context, repository, comment, lines)) : undefined;
  const save: CommandRecord["save"] = (tx, { reply, ...rest }) =>
    record.save(tx, { ...rest, reply: reply && outcomes ? `${reply}\n\n${outcomes}` : (reply ?? outcomes) });
  if (command.verb === "confirm") {
    await settle({ reply: outcomes });
  } else {
    const reply = await orRefusal(runCommand(context, repository, comment, { ...record, save }, command));
    if (reply !== undefined) await context.db.$transaction((tx) => save(tx, { reply }));
  }
  context.queue.wake("reply");
}

function refusalOf(context: Context, error: IbidError, isPersonal: boolean): string {
  const settings = `${context.publicUrl}/settings`;
  if (error.code === "billing_entity_required") return replies.noBillingEntity(settings);
  return isPersonal && error.blockedBy ? replies.preferenceBlocked(error, settings) : replies.refused(error);
}

const abilityNeeded = { list: "browse", forget: "delete", remember: "change" } as const;

/** Returns the reply of a read-only command. The others save their reply in the transaction of their change. */
async function runCommand(
  context: Context,
  repository: Repository,
  comment: CommentEvent,
  record: CommandRecord,
  command: Exclude<CommentCommand, Confirmation>,
): Promise<string | undefined> {
  if (command.verb === "help") return replies.help;
  const actor = await rememberPerson(context, comment.sender);
  if (command.verb === "remember" && command.forMe) {
    await rememberForMe(context, { actor, repository, comment, record }, command.text);
    return undefined;
  }
  const access = await openRepository(context, actor, repository.id, abilityNeeded[command.verb]);
  const pull = await context.github.pull(repository, comment.pullNumber);
  if (!pull) return undefined;

  if (command.verb === "remember") {
    const input = { access, comment, pull, record };
    const createdId = record.earlier?.memoryId;
    await (createdId
      ? reviseRemembered(context, input, createdId, command.text)
      : rememberComment(context, input, command.text));
  } else if (command.verb === "forget") {
    const { id } = await namedFact(context, access, command.id);
    const restored = await findRestored(
      context.db,
      { scope: "repository", id: repository.id },
      [id],
      context.clock.now(),
    );
    const links = restored.map(({ id }) => `[${id}](${pageUrlOf(context, repository, id)})`);
    await deleteFactBatch(context, access, { id }, (tx) =>
      record.save(tx, { spent: true, reply: replies.forgotten(id) + tellRestored(links) }),
    );
  } else {
    return listPullFacts(context, repository, pull);
  }
  return undefined;
}

/** Deleting a comment deletes the memory that it created, unless someone else has upvoted that. */
async function retract(
  context: Context,
  repository: Repository,
  comment: CommentEvent,
  record: CommandRecord,
): Promise<void> {
  const id = record.earlier?.memoryId;
  const actor = personActor(comment.sender.userId, comment.sender.login);
  const spend = (tx: Tx) => record.save(tx, { spent: true });
  if (id && record.earlier?.memory?.scope === "user") {
    // Only its person changes a preference.
    if (actor.userId !== comment.author.userId) return context.db.$transaction(spend);
    await deletePreferenceBatch(context, actor, actor.userId, { id }, spend);
    return;
  }
  if (!id || !roleAllows(await roleIn(context, repository, actor), "delete")) return context.db.$transaction(spend);
  const author = voterOf(personActor(comment.author.userId, comment.author.login));
  const unendorsed = { id, votes: { none: { up: true, voter: { not: author } } } };
  await deleteFactBatch(context, { actor, repository }, unendorsed, spend);
}
