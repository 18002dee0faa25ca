import { afterEach, beforeAll, expect, test } from "vitest";
import { signIn } from "../../lib/operations/accounts/sign-in.ts";
import { OPERATOR } from "../../lib/sandbox/server-variables.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

// What many organizations cost in requests, and what one of them can take away from the others.

const stack = useStack();
const PEOPLE = ["org-owner", "repo-admin", "writer", "reader", "two-orgs"];
const nextMinute = () => stack.advanceDays(1 / 1440);
const admin = () => stack.sandbox.admin;
const recall = async (login, repository) => (await stack.api(login).post("/recall", { repository })).status;
const billingOf = async (login) => (await stack.as(login).inspectSettings()).billing.choices.map(({ login }) => login);
const installationOf = async (account) =>
  (await stack.api(OPERATOR).get("/admin/installations")).body.items.find((item) => item.account === account);
const overviewOf = (login) => stack.as(login).getOverview(stack.sandbox.users[login].token);

let ours;
let theirs;
beforeAll(async () => {
  ours = await stack.repository();
  theirs = await stack.repository(undefined, { owner: "globex" });
  await stack.policy("acme", { preferences: "enabled" });
  await stack.settled();
});
afterEach(() => {
  admin().resetRateLimits();
  for (const organization of ["globex", "acme-labs"]) admin().setIpAllowList(organization, false);
  stack.advanceDays(1 / 24);
});

test("while nothing changes, recalls use none of the rate limit", async () => {
  const open = await stack.repository(undefined, { private: false });
  await stack.settled();
  const everyoneRecalls = async () => {
    nextMinute();
    for (const repository of [ours, open]) {
      for (const login of PEOPLE) expect(await recall(login, repository)).toBe(200);
      expect(await recall("solo", repository)).toBe(404);
    }
  };
  const used = () => ["acme", "globex"].map((account) => admin().budgetOf(account).used);
  await everyoneRecalls();
  await everyoneRecalls();
  const before = used();
  await everyoneRecalls();
  await everyoneRecalls();
  expect(used()).toEqual(before);
});

test("a checkout whose remote has the repository's old name costs one request a minute", async () => {
  const repo = await stack.repository();
  await stack.github("org-owner").request("PATCH", `/repos/${repo}`, { name: "moved" });
  await stack.settled();
  expect(await recall("writer", repo)).toBe(200);
  const { used } = admin().budgetOf("acme");
  for (let count = 0; count < 5; count++) expect(await recall("writer", repo)).toBe(200);
  expect(admin().budgetOf("acme").used).toBe(used);
});

test("with roles from the list of collaborators, a lost one ends with its event, or within a minute", async () => {
  const repo = await stack.repository();
  const owner = stack.github("org-owner");
  const list = async (login) => (await stack.api(login).get(`/repos/${repo}/facts`)).status;
  await stack.settled();
  for (const login of PEOPLE) await recall(login, repo);
  expect([await list("writer"), await list("reader")]).toEqual([200, 403]);
  await owner.request("PUT", `/repos/${repo}/collaborators/writer`, { permission: "triage" });
  expect(await list("writer")).toBe(403);

  // A role that is first asked for late in the list's minute must not outlive the list.
  stack.advanceDays(0.9 / 1440);
  stack.sandbox.webhooks.hold();
  await owner.request("DELETE", `/repos/${repo}/collaborators/repo-admin`);
  await list("repo-admin");
  stack.advanceDays(0.2 / 1440);
  expect(await list("repo-admin")).toBe(404);
});

test("an IP allow list affects only its organization, whose last known members stand", async () => {
  await stack.chooseEntity("two-orgs", "acme");
  admin().setIpAllowList("globex", true);
  nextMinute();
  expect(await stack.store(ours, TIMEOUT_FACT)).toMatchObject({ verification: "verified" });
  const preference = { fact: "Prefers short answers", citations: 'User input: "keep it short"' };
  expect((await stack.api("writer").post("/user/preferences", preference)).status).toBe(201);
  expect((await stack.api("writer").get("/user/settings")).status).toBe(200);
  expect(await billingOf("two-orgs")).toEqual(["acme", "globex"]);

  const refused = await stack.api("globex-owner").post("/recall", { repository: theirs });
  expect(refused.body).toMatchObject({ code: "github_unavailable", detail: expect.stringContaining("IP allow list") });
  expect(refused.body.detail).not.toMatch(/try again/i);
  expect((await overviewOf("two-orgs")).accounts).toMatchObject([
    { login: "acme", problem: null },
    { login: "globex", problem: expect.stringContaining("IP allow list"), repositories: [] },
  ]);

  const message = expect.stringContaining("`globex` organization has an IP allow list");
  expect(stack.logLines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ account: "globex", route: "GET /api/v3/orgs/globex/members", message }),
  );
  expect(await installationOf("globex")).toMatchObject({ refusal: message, limitedUntil: null });
  expect(await installationOf("acme")).toMatchObject({ refusal: null });

  // Its webhooks still arrive.
  await stack.github("globex-owner").request("DELETE", "/orgs/globex/memberships/two-orgs");
  await stack.settled();
  expect(await billingOf("two-orgs")).toEqual(["acme"]);
  await stack.github("globex-owner").request("PUT", "/orgs/globex/memberships/two-orgs", {});
  await stack.settled();
  expect(await billingOf("two-orgs")).toEqual(["acme", "globex"]);

  admin().setIpAllowList("globex", false);
  expect(await recall("globex-owner", theirs)).toBe(200);
  expect(await installationOf("globex")).toMatchObject({ refusal: null });
});

test("an organization that has never answered stops nobody", async () => {
  admin().setIpAllowList("globex", true);
  await stack.context.db.lastKnownPeople.deleteMany();
  nextMinute();
  expect(await billingOf("writer")).toEqual(["acme"]);
});

test("a spent rate limit affects only its installation's repositories, and the operator sees until when", async () => {
  await billingOf("two-orgs");
  const budget = Object.assign(admin().budgetOf("globex"), { used: 5000 });
  nextMinute();
  expect([await recall("two-orgs", ours), await recall("two-orgs", theirs)]).toEqual([200, 503]);
  expect(await billingOf("two-orgs")).toEqual(["acme", "globex"]);
  expect((await stack.api("writer").get("/status")).body.preferences.allowed).toBe(true);
  const { accounts, refusals } = await overviewOf("two-orgs");
  expect(accounts).toHaveLength(2);
  expect(Object.fromEntries(refusals)).toEqual({ globex: expect.stringMatching(/Try again in \d+ minutes/) });
  expect(budget.refused).toBeLessThanOrEqual(2);

  const { limitedUntil } = await installationOf("globex");
  const secondsLeft = (Date.parse(limitedUntil) - stack.context.clock.now()) / 1000;
  expect(Math.abs(secondsLeft - (budget.reset - Date.now() / 1000))).toBeLessThan(65);
  expect(await installationOf("acme")).toMatchObject({ limitedUntil: null, requests: { limit: 5000 } });
});

test("an enterprise stays open to its owners while one organization refuses, and to nobody else", async () => {
  const { enterprise } = await stack.context.db.account.findFirstOrThrow({
    where: { login: "acme" },
    include: { enterprise: true },
  });
  const { id, slug } = enterprise;
  const open = async (login) => (await stack.api(login).get(`/enterprises/${slug}/policy`)).status;
  admin().setEnterprise("globex", { id: Number(id), slug, owners: ["enterprise-owner"] });
  await stack.repository(undefined, { owner: "globex" });
  await stack.settled();
  expect(await open("enterprise-owner")).toBe(200);

  admin().setIpAllowList("globex", true);
  nextMinute();
  const { organizations } = await stack.as("enterprise-owner").inspectEnterprisePolicy(slug);
  expect(organizations.map(({ login }) => login)).toEqual(["acme", "acme-labs", "globex"]);
  expect([await open("writer"), (await overviewOf("writer")).enterprises]).toEqual([403, []]);

  // acme moves to another enterprise without a webhook. Its new owner must not gain the old one while the others are silent.
  admin().setIpAllowList("acme-labs", true);
  admin().setEnterprise("acme", { id: 9999, slug: "other", owners: ["solo"] });
  nextMinute();
  expect([await open("solo"), await open("enterprise-owner")]).toEqual([503, 503]);
});

test("a member without a single sign-on session gets in, and is told why repositories are missing", async () => {
  admin().endSamlSessions("acme", ["writer"]);
  const admits = (login) => signIn(stack.context, stack.actor(login), stack.sandbox.users[login].token);
  expect(await admits("writer")).toBe(true);
  expect((await overviewOf("writer")).accounts).toMatchObject([
    { login: "acme", repositories: [], problem: expect.stringContaining("single sign-on") },
  ]);
});
