import { IbidError } from "../../base/errors.ts";
import {
  type Actor,
  type PersonSettings,
  refuseReadOnly,
  requireAdminScope,
  requirePerson,
} from "../../domain/access.ts";
import { type PersonalSettings, personalSettings } from "../../domain/admin-requests.ts";
import { type BillingEntity, billingChoicesOf, nameOf } from "../../domain/billing.ts";
import type { EntityName } from "../../domain/memory.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { anySituation, decide, decisionOf } from "../../domain/policy.ts";
import { unlessUnavailable } from "../../github/failures.ts";
import type { Context } from "../context.ts";
import { type AuditEvent, audit, changedSettings, placeOfEntity } from "./audit.ts";
import { type Organization, organizationsOf } from "./organizations.ts";
import { requireRevision, revisionOf } from "./settings-revision.ts";
import { loadPerson, ruleOnPreferences, standingOf } from "./standing.ts";

function settingsOf(person: PersonSettings, organizations: Organization[]): PersonalSettings {
  const { chosen } = billingChoicesOf(person, organizations);
  const { preferencesEnabled: preferences, factsEnabled: facts, requireApproval } = person;
  // From the stored choice, since `chosen` depends on GitHub's answer and opting out must work without one.
  const billing = `${person.defaultBillingType} ${person.defaultBillingId}`;
  const revision = revisionOf([preferences, facts, requireApproval, billing]);
  return { preferences, facts, requireApproval, defaultBillingEntity: chosen && nameOf(chosen), revision };
}

export async function getSettings(context: Context, actor: Actor): Promise<PersonalSettings> {
  const { person, organizations } = await standingOf(context, requirePerson(actor, "see a person's settings"));
  return settingsOf(person, organizations);
}

/** The settings, and the effective policy. While GitHub cannot say where the person belongs, `billing` is absent. */
export async function inspectSettings(context: Context, asker: Actor) {
  const actor = requirePerson(asker, "see a person's settings");
  const standing = await unlessUnavailable(standingOf(context, actor));
  const person = standing?.person ?? (await loadPerson(context, actor));
  const ruling = standing ? ruleOnPreferences(standing, null) : decide("preferences", { ...anySituation, person });
  return {
    settings: settingsOf(person, standing?.organizations ?? []),
    /** An opt-out holds whatever the person's organizations say. */
    preferences: standing || ruling.blocker ? { ...decisionOf(ruling), parts: ruling.parts } : undefined,
    billing: standing && { choices: standing.choices.map(nameOf), active: standing.active && nameOf(standing.active) },
  };
}

export async function updateSettings(context: Context, asker: Actor, input: unknown): Promise<PersonalSettings> {
  const actor = requirePerson(asker, "change a person's settings");
  refuseReadOnly(actor, "change settings");
  requireAdminScope(actor, "change settings");
  const { defaultBillingEntity: wanted, revision, ...switches } = parseExactly(personalSettings.partial(), input);
  // Opting out must work while GitHub is down.
  const asking = organizationsOf(context, actor);
  const organizations = (await (wanted === undefined ? unlessUnavailable(asking) : asking)) ?? [];
  return context.db.$transaction(async (tx) => {
    const where = { id: actor.userId };
    const before = await tx.user.update({ where, data: { preferencesVersion: { increment: 1 } } });
    requireRevision(revision, settingsOf(before, organizations).revision);
    const { choices, active } = billingChoicesOf(before, organizations);
    const entity = wanted && choose(choices, wanted);
    const after = await tx.user.update({
      where,
      data: {
        preferencesEnabled: switches.preferences,
        factsEnabled: switches.facts,
        requireApproval: switches.requireApproval,
        ...(entity !== undefined && { defaultBillingType: entity?.type ?? null, defaultBillingId: entity?.id ?? null }),
      },
    });
    const settings = settingsOf(after, organizations);
    const sponsor = active ? await placeOfEntity(tx, active.type, active.id) : {};
    const events = changedSettings(settingsOf(before, organizations), settings).map((details): AuditEvent => {
      const common = { targets: [actor.login], details };
      // The other settings may name another of the person's organizations, and stay in their own log.
      if (details.setting !== "preferences" && details.setting !== "facts") {
        return { ...common, action: "settings.changed", place: {} };
      }
      return { ...common, action: details.to ? "settings.opted_in" : "settings.opted_out", place: sponsor };
    });
    await audit(context, tx, actor, ...events);
    return settings;
  });
}

function choose(choices: BillingEntity[], wanted: EntityName): BillingEntity {
  const choice = choices.find(
    ({ type, login }) => type === wanted.type && login.toLowerCase() === wanted.login.toLowerCase(),
  );
  if (choice) return choice;
  const names = choices.map(({ type, login }) => `the ${type} ${login}`).join(", ");
  throw new IbidError("invalid_request", `"defaultBillingEntity" must be one that sponsors you: ${names}.`);
}
