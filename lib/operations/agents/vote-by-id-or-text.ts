import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, roleAllows } from "../../domain/access.ts";
import { characters, repositoryName } from "../../domain/fields.ts";
import { limits } from "../../domain/limits.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { voteRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import type { Context } from "../context.ts";
import { openAsAuthor } from "../preferences/preference.ts";
import { openRepository } from "../repositories/open-repository.ts";
import { unexpired } from "../repositories/open-scope.ts";
import { voteOnMemory } from "./memory-by-id.ts";

export const namedVoteRequest = voteRequest
  .extend({
    id: characters(64).optional(),
    fact: characters(limits.textCharacters).optional(),
    repository: repositoryName.optional(),
  })
  .refine(({ id, fact }) => id || fact, "names no memory: give its id, or its exact text as fact");

export async function voteByIdOrText(context: Context, actor: Actor, input: unknown): Promise<void> {
  const { id, fact = "", repository, ...vote } = parseRequest(namedVoteRequest, input);
  await voteOnMemory(context, actor, id || (await findByText(context, actor, fact, repository)), vote);
}

/**
 * Searches the repository's facts, then the person's preferences. The first refusal is thrown only if neither has a
 * match.
 */
async function findByText(context: Context, actor: Actor, text: string, repository: string | undefined) {
  let refusal: IbidError | undefined;
  const places = [
    ...(repository ? [() => factsOf(context, actor, repository)] : []),
    () => preferencesOf(context, actor),
  ];
  for (const [index, open] of places.entries()) {
    try {
      const id = await findStatement(context, await open(), text);
      if (id) return id;
    } catch (error) {
      if (!isIbidError(error, "not_found", "forbidden", "policy_blocked")) throw error;
      // A refusal of preferences would mislead someone who is looking for a fact.
      if (index === 0) refusal = error;
    }
  }
  const advice = repository ? "Give its id instead." : "For a fact, name its repository too; or give its id.";
  throw refusal ?? new IbidError("not_found", `No memory has exactly this text. ${advice}`);
}

async function factsOf(context: Context, actor: Actor, name: string): Promise<Prisma.MemoryWhereInput> {
  const { repository, role } = await openRepository(context, actor, name, "recall");
  // The error code must not tell a reader that a withheld fact exists.
  return { repositoryId: repository.id, ...(!roleAllows(role, "browse") && { state: "active", withheld: false }) };
}

async function preferencesOf(context: Context, asker: Actor): Promise<Prisma.MemoryWhereInput> {
  const { actor, standing } = await openAsAuthor(context, asker);
  return { scope: "user", authorId: actor.userId, billingType: standing.active?.type, billingId: standing.active?.id };
}

/** Of several that differ only in their globs, the one that recall would give first. */
async function findStatement(context: Context, place: Prisma.MemoryWhereInput, text: string) {
  const key = statementKey(text, []);
  // A stored key includes the globs, so memories that have any are narrowed by a word and compared here.
  const [longestWord = ""] = (text.match(/[\p{L}\p{N}]+/gu) ?? []).sort((a, b) => b.length - a.length);
  const withGlobs = { globs: { isEmpty: false }, text: { contains: longestWord, mode: "insensitive" } } as const;
  const rows = await context.db.memory.findMany({
    where: { AND: [place, unexpired(context), { OR: [{ statementKey: key }, withGlobs] }] },
    select: { id: true, text: true, state: true },
    orderBy: [{ withheld: "asc" }, { usefulness: "desc" }],
  });
  const same = rows.filter((row) => statementKey(row.text, []) === key);
  return (same.find(({ state }) => state === "active") ?? same[0])?.id;
}
