import { expect, test } from "vitest";
import { flushUsage } from "../../lib/operations/recall/flush-usage.ts";
import { dumpDatabase } from "../support/database.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const said = (fact) => ({ fact, citations: "agreed in a meeting" });
const flush = () => flushUsage(stack.context);
const order = async (repo, query) => (await stack.list(repo, query)).map(({ fact }) => fact);
const usageOf = async ({ id }) => (await flush().then(() => stack.get(id))).usage;
const todayOf = async (path, login = "org-owner") => {
  await flush();
  return (await stack.api(login).get(`${path}/usage`)).body.days.at(-1);
};
const upvote = (login, { id }) => stack.api(login).post(`/memories/${id}/votes`, { direction: "upvote" });

test("each delivery is counted by day, moment and client, without the task, and renews nothing", async () => {
  const repo = await stack.repository();
  const fact = await stack.store(repo, TIMEOUT_FACT);
  expect(await usageOf(fact)).toEqual({ deliveries: 0, lastDeliveredAt: null });
  await stack.recall(repo, { query: "the API timeout for the zebra customer" });
  await stack.recall(repo, { moment: "file", paths: ["src/http.ts"], client: "codex" });
  stack.advanceDays(1);
  const { facts } = await stack.recall(repo);
  await stack.recall(repo, { query: "unrelated words altogether" });
  await stack.recall(repo, { maxChars: 10 });
  await stack.api("reader").post("/recall/candidates", { repository: repo });

  expect(facts[0].usage).toBeUndefined();
  const usage = await usageOf(fact);
  expect(usage.deliveries).toBe(3);
  expect(stack.context.clock.now() - new Date(usage.lastDeliveredAt)).toBeLessThan(600_000);
  expect(await stack.list(repo)).toMatchObject([{ usage, expiresAt: fact.expiresAt, revision: fact.revision }]);
  const { usageHistory } = await stack.as("writer").inspectFact(repo, fact.id, {});
  expect(usageHistory.days.slice(-3).map(({ count }) => count)).toEqual([0, 2, 1]);
  expect(Object.fromEntries(usageHistory.byMoment)).toEqual({ task: 1, file: 1, request: 1 });
  expect(Object.fromEntries(usageHistory.byClient)).toEqual({ api: 2, codex: 1 });
  expect(await dumpDatabase(stack.context.db)).not.toContain("zebra");

  await stack.recall(repo);
  await stack.api("writer").delete(`/memories/${fact.id}`);
  expect(await todayOf(`/repos/${repo}`)).toMatchObject({ deliveries: 1, recalls: 5 });
  const where = { memoryId: fact.id };
  const { usageCount, memoryUsage } = stack.context.db;
  expect([await usageCount.count({ where }), await memoryUsage.count({ where })]).toEqual([0, 0]);
});

test("a report counts only the named repository's facts and the caller's own preferences", async () => {
  const [repo, other] = [await stack.repository(), await stack.repository(undefined, { owner: "globex" })];
  const ours = await stack.store(repo, TIMEOUT_FACT);
  const theirs = await stack.store(other, TIMEOUT_FACT, "globex-owner");
  const wish = { fact: "Prefers tabs", citations: 'User input: "tabs"' };
  const preference = (await stack.api("solo").post("/user/preferences", wish)).body.memory;
  const ids = [ours.id, ours.id, theirs.id, preference.id, "unknown"];
  const report = { repository: repo, moment: "prompt", facts: ids, preferences: ids };
  expect((await stack.api("reader").post("/recall/deliveries", report)).status).toBe(204);
  await stack.api("solo").post("/recall", {});
  expect((await usageOf(ours)).deliveries).toBe(1);
  expect((await stack.api("globex-owner").get(`/memories/${theirs.id}`)).body.usage.deliveries).toBe(0);
  expect((await stack.api("solo").get("/user/preferences")).body.items).toMatchObject([{ usage: { deliveries: 1 } }]);
});

test("a report counts nothing that a recall could not have given", async () => {
  const repo = await stack.repository();
  const active = await stack.store(repo, TIMEOUT_FACT);
  await stack.policy(repo, { requireApproval: true });
  const waiting = await stack.store(repo, said("Invoices are immutable"));
  const report = { repository: repo, moment: "task", facts: [active.id, waiting.id], withheld: 1000 };
  await stack.api("reader").post("/recall/deliveries", report);
  await stack.policy(repo, { facts: false });
  await stack.api("reader").post("/recall/deliveries", report);
  expect(await todayOf(`/repos/${repo}`)).toMatchObject({ deliveries: 1, withheld: 2 });
  expect((await usageOf(waiting)).deliveries).toBe(0);
});

test("candidates' scores do not give away votes, and an owner sees only the day of a preference's use", async () => {
  const repo = await stack.repository();
  const [favourite] = [
    await stack.store(repo, said("Invoices are immutable")),
    await stack.store(repo, said("Invoices have numbers")),
  ];
  const scores = async (request) =>
    (await stack.api("reader").post("/recall/candidates", { repository: repo, ...request })).body.facts.map(
      ({ score }) => score,
    );
  for (const login of ["repo-admin", "two-orgs"]) {
    await upvote(login, favourite);
    expect(await scores({})).toEqual([1, 0.5]);
  }
  const matched = await scores({ query: "invoices" });
  expect(matched).toEqual([0, 1].map((index) => Number(matched[index].toPrecision(2))));

  await stack.policy("acme", { preferences: "enabled" });
  const { id } = (await stack.api("writer").post("/user/preferences", said("Answer briefly"))).body.memory;
  await stack.api("writer").post("/recall", {});
  const usage = {
    deliveries: 1,
    lastDeliveredAt: `${(await usageOf({ id })).lastDeliveredAt.slice(0, 10)}T00:00:00.000Z`,
  };
  const owner = stack.api("org-owner");
  expect((await owner.get("/orgs/acme/preferences")).body.items).toMatchObject([{ usage }]);
  expect((await owner.get(`/memories/${id}`)).body.usage).toEqual(usage);
  await stack.api("writer").delete(`/memories/${id}`);
});

test("confirming an edited fact answers its re-check, once", async () => {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  await stack.push(repo, { "src/http.ts": HTTP_FILE.replace("API_TIMEOUT = 5", "API_TIMEOUT: number = 5") });
  await stack.settled();
  for (const _ of [1, 2]) await stack.api("writer").post(`/memories/${id}/confirm`, {});
  expect((await todayOf(`/repos/${repo}`)).answeredRechecks).toBe(1);
});

test("counts that cannot be stored wait, and are stored once", async () => {
  const repo = await stack.repository();
  const fact = await stack.store(repo, TIMEOUT_FACT);
  const { db } = stack.context;
  await db.$executeRaw`ALTER TABLE "UsageCount" ADD CONSTRAINT broken CHECK (false) NOT VALID`;
  await stack.recall(repo);
  expect((await usageOf(fact)).deliveries).toBe(0);
  await stack.recall(repo);
  await db.$executeRaw`ALTER TABLE "UsageCount" DROP CONSTRAINT broken`;
  expect([(await usageOf(fact)).deliveries, (await usageOf(fact)).deliveries]).toEqual([2, 2]);
});

test("matched deliveries add less than one upvote in all, and those at a start add nothing", async () => {
  const repo = await stack.repository();
  const names = ["Invoices are immutable", "Deploys freeze on Fridays", "Badges are blue", "Logs rotate weekly"];
  const [matched, atStart, upvoted] = [
    await stack.store(repo, said(names[0])),
    await stack.store(repo, said(names[1])),
    await stack.store(repo, said(names[2])),
  ];
  await stack.store(repo, said(names[3]));
  await upvote("repo-admin", upvoted);
  const report = (moment, { id }) =>
    stack.api("reader").post("/recall/deliveries", { repository: repo, moment, facts: [id] });
  await stack.recall(repo, { query: "may invoices be changed, or are they immutable?" });
  for (const moment of ["start", "start", "request"]) await report(moment, atStart);
  await flush();
  const expected = [names[2], names[0], names[3], names[1]];
  expect(await order(repo)).toEqual(expected);
  expect(await order(repo, "sort=use&limit=2")).toEqual([names[1], names[0]]);

  for (let round = 0; round < 6; round++) {
    for (let count = 0; count < 20; count++) await report("failure", matched);
    await flush();
  }
  await upvote("writer", matched);
  expect(await order(repo)).toEqual(expected);
  expect((await stack.recall(repo)).facts.map(({ fact }) => fact)).toEqual(expected);
});

test("a person's explicit upvote counts again on a later day, and a repeated store does not", async () => {
  const solo = stack.api("solo");
  await solo.delete("/user/preferences");
  const store = async (fact) =>
    (await solo.post("/user/preferences", { fact, citations: 'User input: "so"' })).body.memory;
  const listed = async () => (await solo.get("/user/preferences")).body.items.map(({ fact }) => fact);
  const [rising] = [await store("Explain first"), await store("Use metric units")];
  await upvote("solo", rising);
  expect(await listed()).toEqual(["Use metric units", "Explain first"]);

  stack.advanceDays(1);
  await store("Use metric units");
  await upvote("solo", rising);
  const newer = await store("Answer in French");
  expect(await listed()).toEqual(["Explain first", "Answer in French", "Use metric units"]);
  stack.advanceDays(1);
  await upvote("solo", newer);
  for (let count = 0; count < 3; count++) await upvote("solo", newer);
  await upvote("solo", rising);
  expect(await listed()).toEqual(["Explain first", "Answer in French", "Use metric units"]);
});

test("the list sorts, pages and filters, and its counts follow the other filters", async () => {
  const repo = await stack.repository({ "src/http.ts": HTTP_FILE, "docs/a.md": "Releases are signed\n" });
  const timeout = await stack.store(repo, { ...TIMEOUT_FACT, subject: "api", source: { agent: "codex" } });
  stack.advanceDays(1);
  const signed = await stack.store(
    repo,
    { fact: "Releases are signed", citations: "docs/a.md:1", subject: "ops" },
    "repo-admin",
  );
  const fetching = await stack.store(repo, { fact: "Orders come from fetchOrder", citations: "src/http.ts:5" });
  await stack.recall(repo, { query: "are releases signed" });
  await flush();
  const ids = async (query) => (await stack.list(repo, query)).map(({ id }) => id);
  const expectIds = async (query, ...facts) => expect(await ids(query), query).toEqual(facts.map(({ id }) => id));
  await expectIds("sort=age", fetching, signed, timeout);
  await expectIds("sort=expiry", timeout, signed, fetching);
  await expectIds("delivered=never", fetching, timeout);
  await expectIds("author=@Repo-Admin", signed);
  await expectIds("author=nobody");
  await expectIds("source=codex", timeout);
  await expectIds("source=api", signed, fetching);
  for (const q of [
    "src/http.ts:3",
    "http.ts:1-4",
    '"API timeout"',
    "'timeout'",
    "“timeout”",
    timeout.id,
    timeout.id.slice(0, 8),
  ])
    await expectIds(`q=${encodeURIComponent(q)}`, timeout);
  await expectIds(`q=${encodeURIComponent('"timeout API"')}`);

  for (const sort of ["usefulness", "use", "age", "expiry"]) {
    const paged = [];
    for (let cursor = ""; cursor !== null; ) {
      const { body } = await stack.api("writer").get(`/repos/${repo}/facts?sort=${sort}&limit=1&cursor=${cursor}`);
      paged.push(body.items[0].id);
      cursor = body.nextCursor;
    }
    expect(paged).toEqual(await ids(`sort=${sort}`));
  }

  const page = await stack.as("writer").browseFacts(repo, { author: "repo-admin" });
  expect([[...page.countBySubject], [...page.countByAuthor]]).toEqual([
    [["ops", 1]],
    [
      ["repo-admin", 1],
      ["writer", 2],
    ],
  ]);
  expect(page.folders).toEqual([
    { name: "docs", countByVerdict: { verified: 1 } },
    { name: "src", countByVerdict: {} },
  ]);
});

test("a repository and its consoles count withheld facts, warned pull requests and answers, and name what is unconnected", async () => {
  stack.advanceDays(31);
  const [repo, idle] = [await stack.repository(), await stack.repository()];
  const fact = await stack.store(repo, TIMEOUT_FACT);
  const breaking = { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") };
  const number = await stack.pull(repo, breaking);
  await stack.check(repo, number);
  await stack.push(repo, { "other.ts": "export {};\n" }, { branch: "change" });
  await stack.check(repo, number);
  expect(await stack.recall(repo, { ref: "change" })).toMatchObject({ facts: [], withheld: 1 });
  await stack.push(repo, breaking);
  await stack.settled();
  expect(await stack.recall(repo, { query: "the API timeout" })).toMatchObject({ facts: [], withheld: 1 });
  expect((await stack.recall(repo, { query: "unrelated words altogether" })).withheld).toBe(0);
  await stack
    .api("writer")
    .post(`/memories/${fact.id}/recheck`, { answer: "wrong", fact: "The API timeout is 30 seconds" });
  await stack.recall(repo);

  const figures = { recalls: 4, deliveries: 1, withheld: 2, warnedPulls: 1, answeredRechecks: 1 };
  expect(await todayOf(`/repos/${repo}`, "writer")).toMatchObject(figures);
  expect(await todayOf("/orgs/acme")).toMatchObject(figures);
  expect(await todayOf("/enterprises/acme-corp", "enterprise-owner")).toMatchObject(figures);
  expect(await todayOf("/orgs/globex", "globex-owner")).toMatchObject({ recalls: 0 });
  const { repositories } = (await stack.api("org-owner").get("/orgs/acme/usage")).body.unconnected;
  const names = repositories.map(({ owner, name }) => `${owner}/${name}`);
  expect([names.includes(idle), names.includes(repo)]).toEqual([true, false]);
});
