import { IbidError } from "../../base/errors.ts";
import type { Memory, Prisma } from "../../db/generated/client.ts";
import type { Ability, Actor } from "../../domain/access.ts";
import type { Citation, Placement } from "../../domain/citation.ts";
import type { Context } from "../context.ts";
import { type Access, openRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";

export type Fact = Omit<Memory, "citations" | "placements"> & {
  citations: Citation[];
  placements: (Placement | null)[];
  author: { login: string } | null;
};

export const withAuthor = { author: { select: { login: true } } } as const;

const BATCH_SIZE = 200;

/** Every query for facts names its repository, and leaves out what has expired. */
export function liveFactsOf(context: Context, repository: Repository): Prisma.MemoryWhereInput {
  return { repositoryId: repository.id, expiresAt: { gt: context.clock.now() } };
}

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

/** The same words whether it does not exist or may not be seen. */
export function factNotFound(): IbidError {
  return new IbidError(
    "not_found",
    "No such memory. It may have expired or been deleted; check the id and your access.",
  );
}

export async function requireFact(context: Context, repository: Repository, id: string): Promise<Fact> {
  const [fact] = isId(id) ? await factsById(context, repository, [id]) : [];
  if (!fact) throw factNotFound();
  return fact;
}

/** Authorizes the actor in the repository that the fact belongs to. */
export async function openFact(context: Context, actor: Actor, id: string, ability: Ability): Promise<Access> {
  const where = { id, expiresAt: { gt: context.clock.now() } };
  const row = isId(id) ? await context.db.memory.findUnique({ where, select: { repositoryId: true } }) : null;
  if (!row?.repositoryId) throw factNotFound();
  return openRepository(context, actor, row.repositoryId, ability, factNotFound);
}

function isId(text: string): boolean {
  return /^[\w-]{1,64}$/.test(text);
}
