import { countFacts, type FactFilter, type RankedFact, rankFacts } from "../../db/fact-queries.ts";
import type { Actor } from "../../domain/access.ts";
import type { MemoryView, Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { listRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { fullId } from "../memories/short-ids.ts";
import { withUsage } from "../memories/usage.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { authorIdOf } from "../repositories/open-scope.ts";
import { readerOf, revisionAt } from "../repositories/resolve-ref.ts";
import { headingOf } from "./describe-repository.ts";
import { type Fact, factsById } from "./fact.ts";
import { folderCoverage } from "./folder-coverage.ts";
import { viewFact } from "./present-fact.ts";
import { describeRuleFiles } from "./rule-files.ts";
import { verdictsAt } from "./verdicts-at.ts";
import { withAnchors } from "./with-anchors.ts";

export async function listFacts(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<Page<MemoryView>> {
  return (await findPage(context, actor, key, input)).page;
}

/** A page of the list, with the counts and header that the repository's page shows. */
export async function browseFacts(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const { page, access, revision, view, filter } = await findPage(context, actor, key, input, true);
  const { repository } = access;
  // Each count is of what choosing that value would list: with the other filters, and with the rules of files.
  const withRules = { ...filter, file: filter.file ?? undefined };
  const countBy = (by: Parameters<typeof countFacts>[3], without: Partial<FactFilter>) =>
    countFacts(context.db, view, { ...withRules, ...without }, by);
  return {
    ...page,
    ...revision,
    ...(await headingOf(context, access)),
    branches: context.mirrors.of(repository.id).branches(),
    countByVerdict: await countBy("verdict", { verdicts: undefined }),
    countBySubject: await countBy("subject", { subject: undefined }),
    countBySource: await countBy("source", { source: undefined }),
    countByAuthor: await byLogin(context, await countBy("author", { authorId: undefined })),
    health: await countFacts(context.db, view, { state: "active" }, "verdict"),
    folders: await folderCoverage(context, readerOf(context, repository), view, revision.commit, withRules),
    ruleFiles: await describeRuleFiles(context, repository, view, revision.commit),
  };
}

async function byLogin(context: Context, countById: Map<string, number>): Promise<Map<string, number>> {
  const ids = [...countById.keys()].filter(Boolean).map(BigInt);
  const users = await context.db.user.findMany({ where: { id: { in: ids } }, orderBy: { login: "asc" } });
  return new Map(users.map(({ id, login }) => [login, countById.get(`${id}`) ?? 0]));
}

async function findPage(context: Context, actor: Actor, key: RepositoryKey, input: unknown, groupsRules = false) {
  const access = await openRepository(context, actor, key, "browse");
  const { repository } = access;
  const { ref, sort, state, file, id, anchors, limit, cursor, ...narrowing } = parseRequest(listRequest, input);
  const list = `facts ${repository.id} ${sort}`;
  const after = readCursor<RankedFact>(context, list, cursor);
  const revision = await revisionAt(context, repository, ref);
  const view = await verdictsAt(context, repository, revision);
  // Hundreds of rules would bury the stored facts, so the page lists them only where somebody looks for them.
  const hidesRules = groupsRules && state === "active" && !Object.values(narrowing).some(Boolean);
  const filter: FactFilter = {
    id: id && (await fullId(context, actor, id)),
    state,
    file: file ?? (hidesRules ? null : undefined),
    subject: narrowing.subject,
    folder: narrowing.folder,
    search: narrowing.q,
    anyLine: ref !== undefined && ref !== repository.defaultBranch,
    verdicts: narrowing.verification && [narrowing.verification],
    authorId: await authorIdOf(context, narrowing.author),
    source: narrowing.source,
    neverDelivered: narrowing.delivered === "never",
  };
  const ranked = await rankFacts(context.db, view, filter, { order: sort, after, take: limit + 1 });
  const facts = await factsById(
    context,
    repository,
    ranked.slice(0, limit).map(({ id }) => id),
  );
  const present = async (fact: Fact): Promise<MemoryView[]> => {
    const memory = await viewFact(context, access, fact, revision);
    return [anchors === "true" ? withAnchors(memory, fact, access) : memory].filter((item) => item !== null);
  };
  const page = {
    items: await withUsage(context, (await Promise.all(facts.map(present))).flat()),
    nextCursor: ranked.length > limit ? writeCursor(context, list, ranked[limit - 1]) : null,
  };
  return { page, access, revision, view, filter };
}
