import { Prisma } from "../../db/generated/client.ts";
import { type Ability, type Actor, MACHINE_VOTER, requirePerson, voterOf } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { retentionOf } from "../../domain/retention.ts";
import type { Context } from "../context.ts";
import type { Voter } from "../memories/cast-vote.ts";
import { type MemoryRow, memoryNotFound, withAuthor } from "../memories/memory-row.ts";
import { type Access, openRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";

export type Fact = MemoryRow;

const BATCH_SIZE = 200;

/** The filter of every query for facts: one repository, and not expired. */
export function liveFactsOf(context: Context, repository: Repository): Prisma.MemoryWhereInput {
  return { repositoryId: repository.id, expiresAt: { gt: context.clock.now() } };
}

/** A pending edit may be the answer, and a corrected fact has been answered for. */
export const mayBeRechecked: Prisma.MemoryWhereInput = {
  state: "active",
  pendingEdit: { equals: Prisma.DbNull },
  earlierWordingOf: null,
};

export async function findFacts(
  context: Context,
  repository: Repository,
  where: Prisma.MemoryWhereInput,
  options: Pick<Prisma.MemoryFindManyArgs, "take" | "orderBy"> = {},
): Promise<Fact[]> {
  const scoped = { AND: [liveFactsOf(context, repository), where] };
  return (await context.db.memory.findMany({ where: scoped, include: withAuthor, ...options })) as Fact[];
}

/** In the order of the ids. */
export async function factsById(context: Context, repository: Repository, ids: string[]): Promise<Fact[]> {
  const facts = new Map((await findFacts(context, repository, { id: { in: ids } })).map((fact) => [fact.id, fact]));
  return ids.flatMap((id) => facts.get(id) ?? []);
}

export async function factById(context: Context, repository: Repository, id: string): Promise<Fact | undefined> {
  return (await findFacts(context, repository, { id }))[0];
}

/** Asks for the id first, since most statements are new and that query costs a third as much. */
export async function factByStatement(context: Context, repository: Repository, statementKey: string) {
  const where = { repositoryId_statementKey: { repositoryId: repository.id, statementKey } };
  const row = await context.db.memory.findUnique({ where, select: { id: true } });
  return row ? factById(context, repository, row.id) : undefined;
}

export async function* factBatches(
  context: Context,
  repository: Repository,
  where: Prisma.MemoryWhereInput,
): AsyncGenerator<Fact[]> {
  const scoped = { AND: [liveFactsOf(context, repository), where] };
  const ids = (await context.db.memory.findMany({ where: scoped, select: { id: true } })).map(({ id }) => id);
  for (let from = 0; from < ids.length; from += BATCH_SIZE) {
    yield await factsById(context, repository, ids.slice(from, from + BATCH_SIZE));
  }
}

export async function requireFact(context: Context, repository: Repository, id: string): Promise<Fact> {
  const fact = isId(id) && (await factById(context, repository, id));
  if (!fact) throw memoryNotFound();
  return fact;
}

/** Authorizes the actor in the repository that the fact belongs to. */
export async function openFact(context: Context, actor: Actor, id: string, ability: Ability): Promise<Access> {
  const where = { id, expiresAt: { gt: context.clock.now() } };
  const row = isId(id) ? await context.db.memory.findUnique({ where, select: { repositoryId: true } }) : null;
  if (!row?.repositoryId) throw memoryNotFound();
  return openRepository(context, actor, row.repositoryId, ability, memoryNotFound);
}

export function voterIn({ actor, repository }: Access): Voter {
  return { voter: voterOf(actor), retentionDays: retentionOf(repository.account).days };
}

/** A machine token changes only what machine tokens wrote. */
export function mayEdit({ actor }: Access, fact: Fact): boolean {
  return actor.userId !== null || fact.writtenBy === MACHINE_VOTER;
}

export function refuseMachine(access: Access, fact: Fact, description: string): void {
  if (!mayEdit(access, fact)) requirePerson(access.actor, `${description} a fact that no machine token wrote`);
}
