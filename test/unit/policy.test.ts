import fc from "fast-check";
import { expect, test } from "vitest";
import { billingChoicesOf } from "../../lib/domain/billing.ts";
import { matchesSensitiveGlob } from "../../lib/domain/guard/sensitive-globs.ts";
import { decide, levels } from "../../lib/domain/policy.ts";
import { retentionOf } from "../../lib/domain/retention.ts";

const record = (fields) => fc.record(fields, { noNullPrototype: true });
const reach = fc.constantFrom("all", "selected", "none");
const days = fc.option(fc.integer({ min: 7, max: 180 }), { freq: 2 });
const enterprise = (id) =>
  record({
    id: fc.constant(id),
    slug: fc.constant(`enterprise-${id}`),
    preferencesPolicy: fc.constantFrom("delegate", "enabled", "disabled"),
    factsPolicy: reach,
    retentionDays: days,
    ownsPreferences: fc.boolean(),
  });
const organization = (id) =>
  record({
    id: fc.constant(id),
    login: fc.constant(`organization-${id}`),
    type: fc.constant("organization"),
    preferencesEnabled: fc.boolean(),
    factsPolicy: reach,
    retentionDays: days,
    selectedByEnterprise: fc.boolean(),
    enterprise: fc.option(enterprise(id), { freq: 3 }),
  });
const situations = record({
  repository: record({
    name: fc.constant("shop"),
    factsEnabled: fc.boolean(),
    selectedByOwner: fc.boolean(),
    account: organization(1n),
  }),
  person: record({ login: fc.constant("writer"), preferencesEnabled: fc.boolean(), factsEnabled: fc.boolean() }),
  organizations: fc.tuple(organization(1n), organization(2n), organization(3n)).chain((all) => fc.subarray(all)),
  byAgent: fc.boolean(),
  surface: fc.constantFrom(null, "cli", "code-review", "autofix"),
});

const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 1000 });
const blockedBy = (kind, situation) => decide(kind, situation).blocker?.level ?? null;
const shutOut = (policy, selected) => policy === "none" || (policy === "selected" && !selected);

test("no level allows facts that a higher one forbids, and the highest that blocks is named", () => {
  holds(situations, (situation) => {
    const { repository, person, byAgent } = situation;
    const { account } = repository;
    const blocks = {
      enterprise: shutOut(account.enterprise?.factsPolicy, account.selectedByEnterprise),
      organization: shutOut(account.factsPolicy, repository.selectedByOwner),
      repository: !repository.factsEnabled,
      user: byAgent && !person.factsEnabled,
    };
    expect(blockedBy("facts", situation)).toBe(levels.find((level) => blocks[level]) ?? null);
  });
});

test("preferences need every organization, unless its enterprise decides for it", () => {
  holds(situations, (situation) => {
    const { organizations, person, surface } = situation;
    const blocks = {
      enterprise: organizations.some(({ enterprise }) => enterprise?.preferencesPolicy === "disabled"),
      organization: organizations.some(
        (each) => !each.preferencesEnabled && each.enterprise?.preferencesPolicy !== "enabled",
      ),
      user: !person.preferencesEnabled,
      surface: surface === "code-review" || surface === "autofix",
    };
    expect(blockedBy("preferences", situation)).toBe(levels.find((level) => blocks[level]) ?? null);
  });
});

test("a person's opt-out always holds, and a machine token never gets preferences", () => {
  holds(situations, (situation) => {
    const optedOut = {
      ...situation,
      byAgent: true,
      person: { login: "writer", preferencesEnabled: false, factsEnabled: false },
    };
    expect(blockedBy("facts", optedOut)).not.toBeNull();
    expect(blockedBy("preferences", optedOut)).not.toBeNull();
    expect(blockedBy("preferences", { ...situation, person: null })).toBe("surface");
  });
});

const settingsByKind = {
  facts: ["factsPolicy", "factsEnabled", "selectedByEnterprise", "selectedByOwner", "retentionDays"],
  preferences: ["preferencesPolicy", "preferencesEnabled", "ownsPreferences", "surface"],
};

/** Takes the named settings, at every depth, from another situation. */
function mixed(value, other, names) {
  if (typeof value !== "object" || !value || !other) return value;
  if (Array.isArray(value)) return value.map((item, index) => mixed(item, other[index], names));
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    names.includes(name) ? other[name] : mixed(field, other[name], names),
  ]);
  return Object.fromEntries(fields);
}

test("the two kinds never affect each other", () => {
  holds(situations, situations, (situation, other) => {
    expect(decide("facts", mixed(situation, other, settingsByKind.preferences))).toEqual(decide("facts", situation));
    expect(decide("preferences", mixed(situation, other, settingsByKind.facts))).toEqual(
      decide("preferences", situation),
    );
  });
});

test("of the periods that are set, the shorter wins", () => {
  holds(organization(1n), (account) => {
    const set = [account.retentionDays, account.enterprise?.retentionDays].filter(Boolean);
    expect(retentionOf(account).days).toBe(set.length > 0 ? Math.min(...set) : 90);
  });
});

test("a default billing entity counts only while it sponsors the person", () => {
  holds(situations, ({ organizations }) => {
    const { choices, active } = billingChoicesOf(
      { id: 9n, login: "writer", defaultBillingType: "organization", defaultBillingId: 2n },
      organizations,
    );
    const sponsors = organizations.some(({ id, enterprise }) => id === 2n && !enterprise?.ownsPreferences);
    if (sponsors) expect(active).toMatchObject({ type: "organization", id: 2n });
    else expect(active).toBe(organizations.length > 1 ? null : choices[0]);
    expect(choices.some(({ type }) => type === "user")).toBe(organizations.length === 0);
  });
});

test.each([
  ["secrets/", "ops/secrets/db.yml", true],
  ["secrets/**", "secrets", true],
  ["*.vault", "a/b/Prod.VAULT", true],
  ["/config/prod.json", "config/prod.json", true],
  ["config/prod.json", "app/config/prod.json", false],
  ["secrets", "src/secrets-manager.ts", false],
])("the sensitive glob %s on %s: %s", (glob, path, matches) => {
  expect(matchesSensitiveGlob(path, [glob])).toBe(matches);
});
