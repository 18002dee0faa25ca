import { countFacts, type FactFilter, type RankedFact, rankFacts } from "../../db/fact-queries.ts";
import type { Actor } from "../../domain/access.ts";
import type { MemoryView, Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { listRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { fullId } from "../memories/short-ids.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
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
  return {
    ...page,
    ...revision,
    ...(await headingOf(context, access)),
    branches: context.mirrors.of(repository.id).branches(),
    countByVerdict: await countFacts(
      context.db,
      view,
      { ...filter, verdicts: undefined, file: filter.file ?? undefined },
      "verdict",
    ),
    health: await countFacts(context.db, view, { state: "active" }, "verdict"),
    folders: await folderCoverage(context, readerOf(context, repository), view, {
      commit: revision.commit,
      folder: filter.folder,
    }),
    ruleFiles: await describeRuleFiles(context, repository, view, revision.commit),
    countBySubject: await countFacts(context.db, view, { state: filter.state }, "subject"),
  };
}

async function findPage(context: Context, actor: Actor, key: RepositoryKey, input: unknown, groupsRules = false) {
  const access = await openRepository(context, actor, key, "browse");
  const { repository } = access;
  const { ref, state, verification, subject, folder, file, q, id, anchors, limit, cursor } = parseRequest(
    listRequest,
    input,
  );
  const list = `facts ${repository.id}`;
  const after = readCursor<RankedFact>(context, list, cursor);
  const revision = await revisionAt(context, repository, ref);
  const view = await verdictsAt(context, repository, revision);
  const filter: FactFilter = {
    id: id && (await fullId(context, actor, id)),
    state,
    subject,
    folder,
    search: q,
    verdicts: verification && [verification],
  };
  // Hundreds of rules would bury the stored facts, so the page lists them only where somebody looks for them.
  filter.file =
    file ?? (groupsRules && state === "active" && !(verification || subject || folder || q) ? null : undefined);
  const ranked = await rankFacts(context.db, view, filter, { after, take: limit + 1 });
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
    items: (await Promise.all(facts.map(present))).flat(),
    nextCursor: ranked.length > limit ? writeCursor(context, list, ranked[limit - 1]) : null,
  };
  return { page, access, revision, view, filter };
}
