import { packetOf } from "../../citations/packet.ts";
import { type Examination, verifyFact } from "../../citations/verify.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { packetText } from "../../domain/packet.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { rechecksRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { type Fact, findFacts, mayBeRechecked } from "./fact.ts";
import { presentFact } from "./present-fact.ts";
import { affectedBetween, refreshVerdicts } from "./refresh-verdicts.ts";

const BATCH_SIZE = 100;

type Position = Pick<Fact, "usefulness" | "id">;

export async function listRechecks(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const { page } = await findRechecks(context, actor, key, input);
  return { ...page, items: page.items.map(({ memory, packet }) => ({ memory, packet: packetText(packet) })) };
}

/** A page of the queue, with its packets in parts. */
export async function browseRechecks(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const { page, access } = await findRechecks(context, actor, key, input);
  return { ...page, branches: context.mirrors.of(access.repository.id).branches() };
}

async function findRechecks(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const access = await openRepository(context, actor, key, "browse");
  const { repository } = access;
  const { ref, limit, cursor } = parseRequest(rechecksRequest, input);
  const list = `rechecks ${repository.id}`;
  const after = readCursor<Position>(context, list, cursor);
  const commit = await resolveRef(context, repository, ref);
  const items = [];
  let last: Position | undefined;
  let nextCursor: string | null = null;
  for await (const { fact, examination } of commit ? dueFacts(context, repository, commit, after) : []) {
    if (items.length === limit) {
      nextCursor = writeCursor(context, list, last);
      break;
    }
    const tree = { reader: readerOf(context, repository), commit: commit as string };
    const packet = await packetOf(tree, fact, examination, repository.account.sensitivePaths);
    items.push({ memory: await presentFact(context, access, fact, examination), packet });
    last = { usefulness: fact.usefulness, id: fact.id };
  }
  return { access, page: { items, nextCursor, commit } };
}

/** The facts that are due at a commit, the most useful first. */
export async function* dueFacts(
  context: Context,
  repository: Repository,
  commit: string,
  start?: Position,
): AsyncGenerator<{ fact: Fact; examination: Examination }> {
  const reader = readerOf(context, repository);
  const head = await refreshVerdicts(context, repository);
  const mayDiffer = async (): Promise<Prisma.MemoryWhereInput[]> => [
    await affectedBetween(reader, head, commit),
    { verification: { notIn: ["verified", "unanchored"] } },
  ];
  const candidates = { OR: [{ recheckDue: true }, ...(commit === head ? [] : await mayDiffer())] };
  const order = { take: BATCH_SIZE, orderBy: [{ usefulness: "desc" as const }, { id: "desc" as const }] };
  for (let after = start; ; ) {
    const onward = after && {
      OR: [{ usefulness: { lt: after.usefulness } }, { usefulness: after.usefulness, id: { lt: after.id } }],
    };
    const facts = await findFacts(context, repository, { AND: [mayBeRechecked, candidates, onward ?? {}] }, order);
    for (const fact of facts) {
      const examination = await verifyFact(reader, fact, commit);
      if (examination.isDue) yield { fact, examination };
    }
    if (facts.length < BATCH_SIZE) return;
    after = facts.at(-1);
  }
}
