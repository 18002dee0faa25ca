import { isDeepStrictEqual } from "node:util";
import type { Repository as RepositoryRow } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { type RepositorySettings, repositorySettings } from "../../domain/admin-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { anySituation, decide, decisionOf } from "../../domain/policy.ts";
import { retentionOf } from "../../domain/retention.ts";
import { placeOfRepository } from "../accounts/audit.ts";
import { withRevision } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { recheckRepository } from "../repositories/request-check.ts";
import { changePolicy } from "./change-policy.ts";
import { impactOnRepositories, treatment } from "./impact.ts";

function settingsOf(row: RepositoryRow): RepositorySettings {
  const { factsEnabled: facts, requireApproval, checkConclusion, learningEnabled: learning } = row;
  return withRevision({ facts, requireApproval, checkConclusion, learning });
}

function readPatch(input: unknown) {
  const { facts, learning, revision, ...columns } = parseExactly(repositorySettings.partial(), input);
  return {
    revision,
    /** The columns to update. */
    columns: {
      ...columns,
      ...(facts !== undefined && { factsEnabled: facts }),
      ...(learning !== undefined && { learningEnabled: learning }),
    },
  };
}

export async function getRepositoryPolicy(context: Context, actor: Actor, key: RepositoryKey) {
  return (await inspectRepositoryPolicy(context, actor, key)).settings;
}

/** The repository's settings, and the effective policy once the higher levels are applied. */
export async function inspectRepositoryPolicy(context: Context, actor: Actor, key: RepositoryKey) {
  const { repository } = await openRepository(context, actor, key, "oversee");
  const ruling = decide("facts", { ...anySituation, repository });
  return {
    repository: { owner: repository.owner, name: repository.name },
    settings: settingsOf(repository),
    facts: { ...decisionOf(ruling), parts: ruling.parts },
    retention: retentionOf(repository.account),
    sensitivePaths: repository.account.sensitivePaths,
  };
}

export async function previewRepositoryPolicy(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const { repository } = await openRepository(context, actor, key, "oversee");
  const { account } = repository;
  const after = { ...repository, ...readPatch(input).columns };
  const isSame = isDeepStrictEqual(treatment(repository, account), treatment(after, account));
  return impactOnRepositories(context, isSame ? [] : [repository.id]);
}

export async function updateRepositoryPolicy(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const { repository } = await openRepository(context, actor, key, "configure");
  const { columns: data, revision } = readPatch(input);
  const where = { id: repository.id };
  const settings = await changePolicy(
    context,
    { actor, name: fullName(repository), place: placeOfRepository(repository) },
    revision,
    async (db) => settingsOf(await db.repository.findUniqueOrThrow({ where })),
    (tx) => tx.repository.update({ where, data }),
  );
  if (!isDeepStrictEqual(settings, settingsOf(repository))) await recheckRepository(context, repository.id);
  return settings;
}
