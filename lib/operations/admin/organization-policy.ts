import { setSelectedRepositories } from "../../db/account-queries.ts";
import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import { type OrganizationSettings, organizationSettings } from "../../domain/admin-requests.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { anySituation, decide } from "../../domain/policy.ts";
import { retentionOf } from "../../domain/retention.ts";
import { type AdminAbility, type Entity, openEntity } from "../accounts/open-entity.ts";
import { withRevision } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";
import { loadChoice } from "../learning/model-choice.ts";
import { findRepository } from "../repositories/open-repository.ts";
import { changePolicy, selectByName } from "./change-policy.ts";
import { type Impact, impactOnEntity } from "./impact.ts";
import { countSensitiveFacts } from "./sensitive-facts.ts";

/** A repository that was created a moment ago may not have its row yet. */
const MAX_DISCOVERED = 10;

const open = (context: Context, actor: Actor, name: string, ability: AdminAbility) =>
  openEntity(context, actor, { type: "organization", name }, ability);

function repositoriesOf(db: Tx, ownerId: bigint, selectedByOwner?: true) {
  const where = { ownerId, slug: { not: null }, selectedByOwner };
  return db.repository.findMany({ where, select: { id: true, name: true }, orderBy: { slug: "asc" } });
}

async function readSettings(db: Tx, id: bigint): Promise<OrganizationSettings> {
  const account = await db.account.findUniqueOrThrow({ where: { id } });
  return withRevision({
    preferences: account.preferencesEnabled ? "enabled" : "disabled",
    facts: account.factsPolicy,
    selectedRepositories: (await repositoriesOf(db, id, true)).map(({ name }) => name),
    retentionDays: account.retentionDays,
    sensitivePaths: account.sensitivePaths,
    model: account.modelAllowed,
  });
}

/** The account's columns that change, and the ids of the selected repositories if those do. */
async function readPatch(context: Context, entity: Entity, input: unknown) {
  const patch = parseExactly(organizationSettings.partial(), input);
  const { preferences, facts, selectedRepositories, model, revision, ...columns } = patch;
  for (const glob of columns.sensitivePaths ?? []) guardText("list of sensitive paths", glob);
  return {
    revision,
    columns: {
      ...columns,
      ...(preferences && { preferencesEnabled: preferences === "enabled" }),
      ...(facts && { factsPolicy: facts }),
      ...(model !== undefined && { modelAllowed: model }),
    },
    selected: selectedRepositories && (await selectRepositories(context, entity, selectedRepositories)),
  };
}

async function selectRepositories(context: Context, entity: Entity, names: string[]): Promise<Set<bigint>> {
  const choices = await repositoriesOf(context.db, entity.id);
  const known = new Set(choices.map(({ name }) => name.toLowerCase()));
  for (const name of names.filter((name) => !known.has(name.toLowerCase())).slice(0, MAX_DISCOVERED)) {
    const found = await findRepository(context, `${entity.name}/${name}`);
    if (found?.ownerId === entity.id) choices.push({ id: found.id, name });
  }
  return selectByName("selectedRepositories", names, choices);
}

export async function getOrganizationPolicy(context: Context, actor: Actor, login: string) {
  return readSettings(context.db, (await open(context, actor, login, "oversee")).id);
}

/** The organization's settings, the effective policy under its enterprise, and the selectable repositories. */
export async function inspectOrganizationPolicy(context: Context, actor: Actor, login: string) {
  const { id, organizations } = await open(context, actor, login, "oversee");
  const [account] = organizations;
  const settings = await readSettings(context.db, id);
  const preferences = decide("preferences", { ...anySituation, organizations });
  const repository = { name: "", factsEnabled: true, selectedByOwner: true, account };
  const facts = decide("facts", { ...anySituation, repository });
  const enterprise = account.enterprise?.slug ?? null;
  const isOverridden = preferences.parts.some(({ effect }) => effect === "overridden");
  const isShutOut = facts.blocker?.level === "enterprise";
  const choice = await loadChoice(context.db);
  return {
    settings,
    /** `lockedBy` is the slug of the enterprise that overrides the organization's choice. */
    effective: {
      preferences: { value: preferences.blocker ? "disabled" : "enabled", lockedBy: isOverridden ? enterprise : null },
      facts: { value: isShutOut ? "none" : settings.facts, lockedBy: isShutOut ? enterprise : null },
      retention: retentionOf(account),
    },
    enterprise: account.enterprise && {
      slug: account.enterprise.slug,
      retentionDays: account.enterprise.retentionDays,
      ownsPreferences: account.enterprise.ownsPreferences,
    },
    /** Where the organization's comments and code would go. */
    chosenModel: choice && { name: choice.model, host: new URL(choice.baseUrl).host },
    repositories: (await repositoriesOf(context.db, id)).map(({ name }) => name),
  };
}

export async function previewOrganizationPolicy(
  context: Context,
  actor: Actor,
  login: string,
  input: unknown,
): Promise<Impact> {
  const entity = await open(context, actor, login, "oversee");
  const { columns, selected } = await readPatch(context, entity, input);
  const globs = entity.organizations[0].sensitivePaths;
  const { affected, ...counts } = await countSensitiveFacts(context, entity.id, globs, columns.sensitivePaths ?? globs);
  const impact = await impactOnEntity(context, entity, {
    organization: (organization) => ({ ...organization, ...columns }),
    selected,
    singleFacts: affected,
  });
  return columns.sensitivePaths ? { ...impact, sensitiveFacts: counts } : impact;
}

export async function updateOrganizationPolicy(context: Context, actor: Actor, login: string, input: unknown) {
  const entity = await open(context, actor, login, "configure");
  const { columns, selected, revision } = await readPatch(context, entity, input);
  const read = (db: Tx) => readSettings(db, entity.id);
  return changePolicy(context, entity, revision, read, async (tx) => {
    await tx.account.update({ where: { id: entity.id }, data: columns });
    if (selected) await setSelectedRepositories(tx, entity.id, [...selected]);
  });
}
