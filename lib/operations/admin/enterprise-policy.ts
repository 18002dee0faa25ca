import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import { type EnterpriseSettings, enterpriseSettings } from "../../domain/admin-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { anySituation, decide } from "../../domain/policy.ts";
import { retentionOf } from "../../domain/retention.ts";
import { type AdminAbility, type Entity, openEntity } from "../accounts/open-entity.ts";
import { withRevision } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";
import { changePolicy, selectByName } from "./change-policy.ts";
import { impactOnEntity } from "./impact.ts";

const open = (context: Context, actor: Actor, name: string, ability: AdminAbility) =>
  openEntity(context, actor, { type: "enterprise", name }, ability);

async function readSettings(db: Tx, { id, organizations }: Entity): Promise<EnterpriseSettings> {
  const selected = { id: { in: organizations.map((organization) => organization.id) }, selectedByEnterprise: true };
  const enterprise = await db.enterprise.findUniqueOrThrow({
    where: { id },
    include: { accounts: { where: selected, orderBy: { login: "asc" } } },
  });
  return withRevision({
    preferences: enterprise.preferencesPolicy,
    facts: enterprise.factsPolicy,
    selectedOrganizations: enterprise.accounts.map(({ login }) => login),
    retentionDays: enterprise.retentionDays,
    ownsPreferences: enterprise.ownsPreferences,
  });
}

/** The enterprise's columns that change, and the ids of the selected organizations if those do. */
function readPatch({ organizations }: Entity, input: unknown) {
  const patch = parseExactly(enterpriseSettings.partial(), input);
  const { preferences, facts, selectedOrganizations, revision, ...columns } = patch;
  const choices = organizations.map(({ id, login }) => ({ id, name: login }));
  return {
    revision,
    columns: {
      ...columns,
      ...(preferences && { preferencesPolicy: preferences }),
      ...(facts && { factsPolicy: facts }),
    },
    selected: selectedOrganizations && selectByName("selectedOrganizations", selectedOrganizations, choices),
  };
}

export async function getEnterprisePolicy(context: Context, actor: Actor, slug: string) {
  return readSettings(context.db, await open(context, actor, slug, "oversee"));
}

/** The enterprise's settings, and the effective policy of each organization. */
export async function inspectEnterprisePolicy(context: Context, actor: Actor, slug: string) {
  const entity = await open(context, actor, slug, "oversee");
  const organizations = entity.organizations.map((account) => {
    const repository = { name: "", factsEnabled: true, selectedByOwner: true, account };
    const { blocker } = decide("preferences", { ...anySituation, organizations: [account] });
    return {
      login: account.login,
      preferences: blocker ? "disabled" : "enabled",
      facts: decide("facts", { ...anySituation, repository }).blocker ? "none" : account.factsPolicy,
      retention: retentionOf(account),
    };
  });
  return { settings: await readSettings(context.db, entity), organizations };
}

export async function previewEnterprisePolicy(context: Context, actor: Actor, slug: string, input: unknown) {
  const entity = await open(context, actor, slug, "oversee");
  const { columns, selected } = readPatch(entity, input);
  return impactOnEntity(context, entity, {
    organization: (organization) => ({
      ...organization,
      selectedByEnterprise: selected?.has(organization.id) ?? organization.selectedByEnterprise,
      enterprise: organization.enterprise && { ...organization.enterprise, ...columns },
    }),
  });
}

export async function updateEnterprisePolicy(context: Context, actor: Actor, slug: string, input: unknown) {
  const entity = await open(context, actor, slug, "configure");
  const { columns, selected, revision } = readPatch(entity, input);
  const read = (db: Tx) => readSettings(db, entity);
  return changePolicy(context, entity, revision, read, async (tx) => {
    await tx.enterprise.update({ where: { id: entity.id }, data: columns });
    if (!selected) return;
    for (const { id } of entity.organizations) {
      const data = { selectedByEnterprise: selected.has(id) };
      await tx.account.updateMany({ where: { id, enterpriseId: entity.id }, data });
    }
  });
}
