import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { createLog } from "../../lib/base/log.ts";
import { createToken } from "../../lib/operations/admin/tokens.ts";
import { catchUpAndWait, requestRedelivery } from "../../lib/operations/system/request-catch-up.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { apiClient, postWebhook } from "../support/http.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const retry = { limit: 3, firstDelaySeconds: 1 };
const stack = useStack({
  retry,
  variables: { IBID_ALLOWED_ACCOUNTS: "acme,acme-labs,globex" },
});

const operator = () => stack.api("enterprise-owner");
const failing = async () => (await operator().get("/admin/jobs")).body.items;
const remember = (fact) => ({ body: `/ibid remember ${fact}`, path: "src/http.ts", line: 3 });
const idOf = async (repo) => (await stack.github("org-owner").request("GET", `/repos/${repo}`)).body.id;
const reconnect = () => stack.sandbox.connect({ appUrl: stack.url });
afterEach(reconnect);

/** Waits for a condition, while no job waits for its time. */
const hurried = (check) =>
  eventually(async () => {
    const { db, queue } = stack.context;
    const jobs = await db.$queryRaw`UPDATE pgboss.job SET start_after = now() WHERE state < 'active' RETURNING name`;
    for (const { name } of jobs) queue.wake(name);
    await check();
  });

const drained = () =>
  hurried(async () =>
    expect(await stack.context.db.$queryRaw`SELECT name FROM pgboss.job WHERE state <= 'active'`).toEqual([]),
  );

const lookForMissed = () => requestRedelivery(stack.context).then(drained);

/** GitHub's whole log, oldest first. */
async function attempts() {
  const all = [];
  for (let page = { next: undefined, attempts: [] }; page.next !== null; all.push(...page.attempts))
    page = await stack.context.github.deliveries(page.next);
  return all.reverse();
}

const attemptsAt = async ({ id }) => (await attempts()).filter(({ guid }) => guid === id);

/** Does the work while GitHub reaches nobody, and returns the webhooks that failed. */
async function duringDowntime(work) {
  const { log } = stack.sandbox.webhooks;
  await drained();
  const start = log.length;
  stack.sandbox.connect({ appUrl: "" });
  await work();
  return log.slice(start);
}

async function openPull() {
  const repo = await stack.repository({ "README.md": "# Shop\n" });
  const number = await stack.pull(repo, { "src/http.ts": HTTP_FILE });
  await drained();
  return { repo, number, writer: stack.github("writer") };
}

/** With PostgreSQL, two more replicas start at once. The embedded database can have no other. */
async function resume() {
  reconnect();
  if (!stack.config.databaseUrl) return lookForMissed();
  const start = (name) =>
    startServer({ ...stack.config, dataDir: `${stack.dataDir}-${name}` }, { log: createLog("silent"), retry });
  const replicas = await Promise.all(["a", "b"].map(start));
  await Promise.all(replicas.map(({ caughtUp }) => caughtUp));
  await drained();
  await Promise.all(replicas.map(({ close }) => close()));
}

test("what failed during downtime is asked for once, oldest first, and a late event does no harm", async () => {
  const { repo, number, writer } = await openPull();
  const { admin, webhooks, app } = stack.sandbox;
  const filler = (event) => ({ id: randomUUID(), event, body: '{"action":"created"}', status: null });
  const [stored, untaken] = [filler("team"), filler("star")];
  const failed = await duringDowntime(async () => {
    await writer.reviewComment(repo, number, remember(TIMEOUT_FACT.fact));
    const regretted = await writer.reviewComment(repo, number, remember("This rule was taken back"));
    // Its deletion is never heard of.
    webhooks.hold();
    await writer.request("DELETE", `/repos/${repo}/pulls/comments/${regretted.id}`);
    webhooks.release();
    await admin.revokeAuthorization("two-orgs");
    admin.setEnterprise("acme-labs", { id: 303, slug: "former", owners: ["solo"] });
    await stack.github("org-owner").createRepository("acme-labs", "moving");
    admin.setEnterprise("acme-labs", { id: 301, slug: "acme-corp", owners: ["enterprise-owner"] });
    await postWebhook(stack.url, app.webhookSecret, stored);
    await webhooks.send(stored);
    for (let index = 0; index < 120; index++) await webhooks.send(untaken);
  });
  stack.advanceDays(1 / 1440);
  const since = await createToken(stack.context, stack.actor("two-orgs"), { type: "user" }, { name: "Since" });
  const sent = failed.filter(({ body }) => JSON.parse(body).action !== "deleted").map(({ id }) => id);
  const before = (await attempts()).map(({ guid }) => guid);
  const repeats = async () => (await attempts()).slice(before.length).filter(({ guid }) => before.includes(guid));
  await resume();
  await hurried(async () => expect((await repeats()).length).toBeGreaterThanOrEqual(sent.length));
  await lookForMissed();

  expect((await repeats()).map(({ guid }) => guid).sort()).toEqual(sent.toSorted());
  const asked = await stack.context.db.failedJob.findMany({ orderBy: [{ retriedAt: "asc" }, { key: "asc" }] });
  expect(asked.map(({ data }) => data.deliveryId)).toEqual(sent);
  expect((await stack.list(repo)).map(({ fact }) => fact)).toEqual([TIMEOUT_FACT.fact]);
  expect(await stack.replies(repo, number)).toHaveLength(1);
  const settings = [stack.api("two-orgs"), apiClient(stack.url, since.token)].map((api) => api.get("/user/settings"));
  expect((await Promise.all(settings)).map(({ status }) => status)).toEqual([401, 200]);
  expect(await stack.context.db.account.findFirst({ where: { login: "acme-labs" } })).toMatchObject({
    enterpriseId: 301n,
  });
  expect(await failing()).toEqual([]);
});

test("a webhook that cannot arrive is asked for eight times, or not at all if it is too large, and then shown", async () => {
  const proxy = createServer((request, response) =>
    response.writeHead(request.headers["x-github-event"] === "member" ? 413 : 502).end(),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  stack.sandbox.connect({ appUrl: `http://127.0.0.1:${proxy.address().port}` });
  const [large, unlucky] = ["member", "team"].map((event) => ({ id: randomUUID(), event, body: "{}", status: null }));
  for (const delivery of [large, unlucky]) await stack.sandbox.webhooks.send(delivery);
  for (let round = 1; round <= 9; round++) {
    await lookForMissed();
    await eventually(async () => expect(await attemptsAt(unlucky)).toHaveLength(Math.min(round, 8) + 1));
    stack.advanceDays(1);
  }
  await lookForMissed();
  expect(await attemptsAt(large)).toHaveLength(1);
  const first = (await operator().get("/admin/jobs?limit=1")).body;
  const jobs = [...first.items, ...(await operator().get(`/admin/jobs?cursor=${first.nextCursor}`)).body.items];
  expect(jobs.sort((a, b) => a.attempts - b.attempts)).toMatchObject([
    { kind: "webhook", event: "member", attempts: 0, givenUp: true, cause: expect.stringContaining("413") },
    { kind: "webhook", deliveryId: unlucky.id, attempts: 8, givenUp: true, cause: expect.stringContaining("502") },
  ]);

  reconnect();
  expect((await operator().delete(`/admin/jobs/${jobs[0].id}`)).status).toBe(204);
  expect((await operator().post(`/admin/jobs/${jobs[1].id}/retry`)).status).toBe(202);
  await eventually(async () => expect(await failing()).toEqual([]));
});

test("with no event at all, a push moves verdicts and is learned from, and only what moved is fetched", async () => {
  const { admin, webhooks, faults } = stack.sandbox;
  const [moved, still, removed] = [await stack.repository(), await stack.repository(), await stack.repository()];
  const { id } = await stack.store(moved, TIMEOUT_FACT);
  await stack.store(still, TIMEOUT_FACT);
  const collaborator = `/repos/${still}/collaborators/solo`;
  await stack.github("org-owner").request("PUT", collaborator, { permission: "push" });
  await drained();
  const asSolo = async () => (await stack.api("solo").get(`/repos/${still}/facts`)).status;
  expect(await asSolo()).toBe(200);
  const mirror = join(stack.dataDir, "mirrors", `${await idOf(still)}.git`);
  rmSync(mirror, { recursive: true });

  webhooks.hold();
  await stack.push(moved, {
    "src/http.ts": HTTP_FILE.replace("= 5", "= 30"),
    "AGENTS.md": "# Rules\n\n- Always use named exports in `src/`.\n",
  });
  await stack.github("org-owner").request("DELETE", collaborator);
  await stack.github("org-owner").request("DELETE", `/repos/${removed}`);
  await admin.suspend("acme-labs");
  const { installationId } = await stack.context.db.account.findFirst({ where: { login: "globex" } });
  faults.set({ kind: "failing", match: new RegExp(`GET /app/installations/${installationId}$`) });
  expect((await operator().post("/admin/catch-up")).status).toBe(202);
  await drained();

  const facts = await stack.context.db.memory.findMany({ where: { repositoryId: await idOf(moved) } });
  expect(facts.find((fact) => fact.id === id).verification).toBe("stale");
  expect(facts.map(({ text }) => text).join()).toContain("named exports");
  expect([existsSync(mirror), await asSolo()]).toEqual([false, 404]);
  const first = (await operator().get("/admin/installations?limit=3")).body;
  const rest = (await operator().get(`/admin/installations?cursor=${first.nextCursor}`)).body;
  expect([...first.items, ...rest.items]).toMatchObject([
    { account: "acme", state: "served", repositories: 3, caughtUpAt: expect.any(String) },
    { account: "acme-labs", state: "suspended", repositories: 0, caughtUpAt: null },
    { account: "globex", state: "served" },
    { account: "solo", state: "not_allowed" },
  ]);

  const [job] = await failing();
  expect(job).toMatchObject({ kind: "reconcile", about: "globex", attempts: 4, cause: "GitHub answered 500." });
  faults.clear();
  await operator().post(`/admin/jobs/${job.id}/retry`);
  await drained();
  expect(await failing()).toEqual([]);
  const { items } = (await operator().get("/admin/installations")).body;
  expect(items[2].caughtUpAt > first.items[2].caughtUpAt).toBe(true);

  // Another replica's start, a moment later, compares nothing again.
  await catchUpAndWait(stack.context, { force: false });
  expect((await operator().get("/admin/installations")).body.items).toEqual(items);
});

test("a delivery that is given up, or whose server died, is retried by asking GitHub for it", async () => {
  const { repo, number, writer } = await openPull();
  const { faults, webhooks, app } = stack.sandbox;
  const { db } = stack.context;
  webhooks.hold();
  await writer.reviewComment(repo, number, remember(TIMEOUT_FACT.fact));
  const logged = webhooks.release().find(({ event }) => event === "pull_request_review_comment");
  faults.set({ kind: "failing", match: /GET .*\/pulls\/\d+$/ });
  await webhooks.send(logged);
  // GitHub's log does not have this one. pg-boss gives its job up as it does after a kill on the last attempt.
  const unlogged = { ...logged, id: randomUUID() };
  await postWebhook(stack.url, app.webhookSecret, unlogged);
  await eventually(async () => {
    const ended = await db.$executeRaw`
      UPDATE pgboss.job SET state = 'failed' WHERE state < 'active' AND data->>'deliveryId' = ${unlogged.id}`;
    expect(ended).toBe(1);
  });
  await drained();
  const jobs = await failing();
  const [givenUp, killed] = [logged, unlogged].map(({ id }) => jobs.find(({ deliveryId }) => deliveryId === id));
  expect(givenUp).toMatchObject({ kind: "delivery", about: repo, event: logged.event, attempts: 4, givenUp: true });
  expect(killed).toMatchObject({ givenUp: true, cause: expect.stringContaining("never ended") });
  expect(JSON.stringify([jobs, await db.failedJob.findMany()])).not.toContain("timeout");
  expect(await db.delivery.count({ where: { sealedBody: { not: null } } })).toBe(0);

  faults.clear();
  const refusal = await operator().post(`/admin/jobs/${killed.id}/retry`);
  expect([refusal.status, refusal.body.detail]).toEqual([409, expect.stringContaining("no longer has")]);
  await operator().delete(`/admin/jobs/${killed.id}`);
  expect((await operator().post(`/admin/jobs/${givenUp.id}/retry`)).status).toBe(202);
  await eventually(async () => expect(await failing()).toEqual([]));
  expect(await stack.replies(repo, number)).toHaveLength(1);
  expect(await stack.list(repo)).toHaveLength(1);
  expect((await operator().post("/admin/jobs/%00/retry")).status).toBe(404);
});

test("a job waits out a rate limit without using its attempts, while people are told at once", async () => {
  const { repo, number, writer } = await openPull();
  stack.sandbox.faults.set({ kind: "rate-limited", match: /POST .*\/replies$/, delayMs: 600_000, times: 1 });
  const waits = () => stack.logLines.filter((line) => line.includes("waits for GitHub") && line.includes('"reply"'));
  await writer.reviewComment(repo, number, remember(TIMEOUT_FACT.fact));
  await eventually(() => expect(waits()[0]).toContain('"seconds":600'));
  const { status, body, headers } = await stack.api("repo-admin").get(`/repos/${repo}/facts`);
  expect([status, body.code]).toEqual([503, "github_unavailable"]);
  expect(Number(headers.get("retry-after"))).toBeGreaterThan(60);
  expect((await stack.api("globex-owner").get("/orgs/globex/policy")).status).toBe(200);

  await hurried(() => expect(waits().length).toBeGreaterThan(5));
  stack.advanceDays(10 / 1440);
  await drained();
  expect([(await stack.replies(repo, number)).length, await failing()]).toEqual([1, []]);
});

test("an archived repository is left alone until someone asks for it, or it is unarchived", async () => {
  const archive = (repo, archived) => stack.github("org-owner").request("PATCH", `/repos/${repo}`, { archived });
  const repos = [];
  stack.sandbox.webhooks.hold();
  for (let count = 0; count < 3; count++) {
    repos.push(await stack.repository());
    await archive(repos[count], true);
  }
  stack.sandbox.webhooks.release();
  const [recalled, backfilled, unarchived] = repos;
  async function workOn(repo) {
    await drained();
    const { db } = stack.context;
    const where = { repositoryId: await idOf(repo) };
    return {
      fetched: existsSync(join(stack.dataDir, "mirrors", `${where.repositoryId}.git`)),
      read: (await db.reading.count({ where: { ...where, commit: { not: null } } })) > 0,
      backfilled: (await db.backfill.count({ where: { ...where, state: "done" } })) > 0,
    };
  }
  await catchUpAndWait(stack.context, { force: true });
  for (const repo of repos) expect(await workOn(repo)).toEqual({ fetched: false, read: false, backfilled: false });

  await stack.recall(recalled);
  expect(await workOn(recalled)).toEqual({ fetched: true, read: true, backfilled: false });
  await stack.api("writer").post(`/repos/${backfilled}/backfill`, {});
  expect(await workOn(backfilled)).toMatchObject({ backfilled: true });
  await archive(unarchived, false);
  expect(await workOn(unarchived)).toEqual({ fetched: true, read: true, backfilled: true });
});
