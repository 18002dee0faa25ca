import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, expect, inject, test, vi } from "vitest";
import { addDays, DAY_MS } from "../../lib/base/clock.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { purgeExpired } from "../../lib/operations/system/purge-expired.ts";
import { apiClient } from "../support/http.ts";
import { HTTP_FILE, useStack } from "../support/stack.ts";

const stack = useStack();

const SEED = 7;
const ACME = { type: "organization", name: "acme" };
const TALLIES = ["VerdictTally", "AuthorTally", "WeekTally", "PreferenceTally"];
const WRITERS = ["writer", "repo-admin", "org-owner"];
const quoted = (fact) => ({ fact, citations: 'User input: "so"' });

const repos = [];

beforeAll(async () => {
  await stack.policy("acme-corp", { preferences: "enabled" });
  await stack.chooseEntity("org-owner", "acme");
  repos.push(await stack.repository(), await stack.repository(null), await stack.repository(null));
});

function countBy(rows, keyOf) {
  const counts = {};
  for (const row of rows) counts[keyOf(row)] = (counts[keyOf(row)] ?? 0) + 1;
  return counts;
}

function tallyOf(rows, nameOf) {
  const largest = Object.entries(countBy(rows, nameOf)).map(([name, memories]) => ({ name, memories }));
  return { count: largest.length, largest: expect.arrayContaining(largest) };
}

/** Compares each answer that rests on the tallies with a count of the rows, and returns those rows. */
async function expectPlainCounts() {
  const { db, clock } = stack.context;
  const now = clock.now();
  using _stopped = vi.spyOn(clock, "now").mockReturnValue(now);
  const rows = await db.memory.findMany({ include: { author: true, repository: { include: { owner: true } } } });
  const live = rows.filter(({ expiresAt }) => expiresAt > now);
  const held = live.filter(({ repository }) => repository?.owner.login === "acme");
  const facts = held.filter(({ repository }) => repository.slug);
  const active = facts.filter(({ state }) => state === "active");
  const preferences = live.filter(({ scope, billingId }) => scope === "user" && billingId === 201n);
  const byLogin = ({ author }) => author.login;
  const authored = (some) => some.filter(({ author }) => author);
  const today = Math.floor(now.getTime() / DAY_MS);
  const weeks = (column, firstDay) => {
    const counts = countBy(active, (row) => Math.floor((row[column] / DAY_MS - firstDay) / 7));
    return Array.from({ length: 13 }, (_, week) => ({ count: counts[week] ?? 0 }));
  };
  const owner = stack.as("org-owner");

  const summary = await owner.summarizeEntity(ACME);
  expect(summary.countByVerdict).toEqual(countBy(active, ({ verification }) => verification));
  expect(Object.fromEntries(summary.largestRepositories.map(({ name, facts }) => [name, facts]))).toEqual(
    countBy(active, ({ repository }) => repository.name),
  );
  expect(summary).toMatchObject({
    suggested: facts.filter(({ state }) => state === "suggested").length,
    createdByWeek: weeks("createdAt", today - 90),
    expiringByWeek: weeks("expiresAt", today),
    expiringSoon: { count: active.filter(({ expiresAt }) => expiresAt <= addDays(now, 14)).length },
    preferences: { count: preferences.length, people: tallyOf(preferences, byLogin).count },
  });
  expect(await owner.previewDeletion(ACME, "facts", {})).toMatchObject({
    memories: held.length,
    people: tallyOf(authored(held), byLogin),
    repositories: tallyOf(held, ({ repository }) => `acme/${repository.name}`),
  });
  expect((await owner.previewDeletion(ACME, "facts", { user: "Writer" })).memories).toBe(
    held.filter(({ author }) => author?.login === "writer").length,
  );
  const { items: people } = await owner.listPeople(ACME, {});
  expect(Object.fromEntries(people.map(({ login, preferences }) => [login, preferences]))).toEqual(
    countBy(preferences, byLogin),
  );
  expect(await owner.previewOrganizationPolicy("acme", { facts: "none" })).toMatchObject({
    facts: facts.length,
    people: tallyOf(authored(facts), byLogin).count,
  });
  const { accounts } = await owner.getOverview(stack.sandbox.users["org-owner"].token);
  for (const { name, countByVerdict } of accounts.find(({ login }) => login === "acme").repositories) {
    const shown = active.filter(({ repository }) => repository.name === name);
    expect(countByVerdict).toEqual(countBy(shown, ({ verification }) => verification));
  }
  return rows;
}

async function readTallies() {
  const tables = [];
  for (const name of TALLIES)
    tables.push(await stack.context.db.$queryRawUnsafe(`SELECT * FROM "${name}" t ORDER BY t`));
  return tables;
}

test("a fact is counted until the moment that it expires, and as expiring from 14 days before", async () => {
  const { id } = await stack.store(repos[0], quoted("On the edge"));
  const { expiresAt } = await stack.context.db.memory.findUnique({ where: { id } });
  const at = async (days, ms) => {
    using _stopped = vi
      .spyOn(stack.context.clock, "now")
      .mockReturnValue(new Date(addDays(expiresAt, days).getTime() + ms));
    const { countByVerdict, expiringSoon } = await stack.as("org-owner").summarizeEntity(ACME);
    return [countByVerdict.unanchored ?? 0, expiringSoon.count].join(" ");
  };
  expect([await at(-14, -1), await at(-14, 0), await at(0, -1), await at(0, 0)]).toEqual(["1 0", "1 1", "1 1", "0 0"]);
});

test("every figure equals a plain count through a random mix of writes, and the migration arrives at the same tallies", async () => {
  const doomed = await stack.repository(null);
  await stack.store(doomed, quoted("It outlasts its repository"));
  await stack.github("org-owner").request("DELETE", `/repos/${doomed}`);
  await stack.policy(repos[1], { requireApproval: true });
  const { token } = (await stack.api("org-owner").post(`/repos/${repos[0]}/tokens`, { name: "ci" })).body;
  const ids = [];
  const first = (await stack.github("writer").request("GET", `/repos/${repos[0]}/commits/main`)).body.sha;
  const pick = (list, n) => list[n % list.length];
  const owner = stack.api("org-owner");
  const writerIn = (repo, n) => stack.api(repo.startsWith("acme/") ? pick(WRITERS, n >> 2) : "org-owner");
  const keep = ({ status, body }) => {
    expect(status, body.detail).toBeLessThan(300);
    ids.push(body.memory.id);
  };
  const recent = (n) => `/memories/${pick(ids.slice(-12), n)}`;
  const store = async (n, request) =>
    keep(await writerIn(pick(repos, n), n).post(`/repos/${pick(repos, n)}/facts`, request));

  const steps = {
    quote: (n) => store(n, quoted(`Rule ${n % 40} holds`)),
    cite: (n) => {
      const [name, line] = n % 2 ? ["API_TIMEOUT", 3] : ["fetchOrder", 5];
      const citations = [{ type: "file", path: "src/http.ts", lineStart: line, lineEnd: line }];
      return store(n - (n % 3), { fact: `Client ${n} relies on ${name}`, citations, ref: first });
    },
    replace: async (n) => {
      await steps.quote(n);
      await store(n, { ...quoted(`Rule ${n} is newer`), replaces: [ids.at(-1)] });
    },
    prefer: async (n) => keep(await stack.api(pick(WRITERS, n)).post("/user/preferences", quoted(`I like ${n % 20}`))),
    edit: (n) => owner.patch(recent(n), { fact: `Edited to ${n}` }),
    upvote: (n) => owner.post(`${recent(n)}/votes`, { direction: "upvote" }),
    hide: (n) =>
      Promise.all(WRITERS.map((login) => stack.api(login).post(`${recent(n)}/votes`, { direction: "downvote" }))),
    remove: (n) => owner.delete(recent(n)),
    wait: (n) => stack.advanceDays((300 + (n % 500)) / 24),
    push: async (n) => {
      // It makes the facts on one line edited, and those on the other stale.
      const text = HTTP_FILE.replace("API_TIMEOUT = 5", `API_TIMEOUT: T${n} = 5`).replace(/.*fetchOrder.*/, "");
      await stack.github("org-owner").push(repos[0], { files: { "src/http.ts": text } });
    },
    transfer: async () => {
      const [from, name] = repos[2].split("/");
      const to = from === "acme" ? "acme-labs" : "acme";
      await stack.github("org-owner").request("POST", `/repos/${repos[2]}/transfer`, { new_owner: to });
      repos[2] = `${to}/${name}`;
    },
    purge: () => purgeExpired(stack.context),
  };
  const times = { quote: 5, cite: 4, prefer: 5, wait: 7, hide: 2, upvote: 4, edit: 3, remove: 3 };
  const deck = Object.keys(steps).flatMap((name) => Array(times[name] ?? 1).fill(name));
  const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: SEED, numRuns, unbiased: true });
  const [plan] = sample(fc.shuffledSubarray(deck, { minLength: deck.length }), 1);
  const numbers = sample(fc.nat(9999), deck.length);

  keep(await apiClient(stack.url, token).post(`/repos/${repos[0]}/facts`, quoted("A machine wrote this")));
  // Whatever the seed, the mix starts from every state, and from verdicts that have changed.
  const opening = [
    ["hide", 0],
    ["prefer", 0],
    ["quote", 1],
    ["replace", 0],
    ["cite", 0],
    ["cite", 1],
    ["push", 0],
  ] as const;
  for (const [name, n] of opening) await steps[name](n);
  await stack.settled();
  expect((await expectPlainCounts()).flatMap(({ state, verification }) => [state, verification])).toEqual(
    expect.arrayContaining(["active", "hidden", "suggested", "superseded", "stale", "edited"]),
  );
  for (const [index, name] of plan.entries()) {
    await steps[name](numbers[index]);
    if (name === "push" || name === "transfer") await stack.settled();
    if (index % 6 === 5) await expectPlainCounts();
  }

  const kept = await readTallies();
  const folder = readdirSync(packagePath("prisma", "migrations")).find((name) => name.endsWith("_tallies"));
  const migration = readFileSync(packagePath("prisma", "migrations", folder, "migration.sql"), "utf8");
  await stack.context.db.$executeRawUnsafe(`TRUNCATE ${TALLIES.map((name) => `"${name}"`)}`);
  await stack.context.db.$executeRawUnsafe(migration.slice(migration.indexOf("DO $$")));
  expect(await readTallies()).toEqual(kept);

  await steps.prefer(1);
  stack.advanceDays(200);
  expect(new Set((await expectPlainCounts()).map(({ scope }) => scope))).toEqual(new Set(["repository", "user"]));
  await purgeExpired(stack.context);
  expect(await readTallies()).toEqual([[], [], [], []]);
});

test.runIf(inject("postgresSocket"))("a write that stays open holds up no other repository's or person's", async () => {
  const prefer = (login) => stack.api(login).post("/user/preferences", quoted("Short answers"));
  const ids = [(await stack.store(repos[1], quoted("Held"))).id, (await prefer("writer")).body.memory.id];
  await stack.context.db.$transaction(async (tx) => {
    await tx.memory.deleteMany({ where: { id: { in: ids } } });
    await stack.store(repos[0], quoted("By the same writer, on the same day"));
    expect((await prefer("reader")).status).toBe(201);
  });
  await expectPlainCounts();
});

test("pages of people and of the audit log miss nothing, whatever the case of a login or the order of clocks", async () => {
  const { db, clock } = stack.context;
  const { id } = (await stack.api("reader").post("/user/preferences", quoted("Copied"))).body.memory;
  const row = await db.memory.findUnique({ where: { id } });
  const logins = ["page-a", "Page-b", "page-C", "PAGE-d"];
  const people = logins.map((login, n) => ({ id: BigInt(9000 + n), login }));
  await db.user.createMany({ data: people });
  await db.memory.createMany({ data: people.map(({ id, login }) => ({ ...row, id: login, authorId: id })) });
  const now = clock.now();
  const entry = { action: "policy.changed", actorLogin: "Skewed", details: {}, accountId: row.billingId };
  await db.auditEntry.createMany({
    data: [2, 0, 2, 1].map((ms, n) => ({ ...entry, target: `${n}`, createdAt: new Date(now.getTime() + ms) })),
  });
  async function everyPage(list, query) {
    const { items, nextCursor: cursor } = await list(ACME, { ...query, limit: "1" });
    return cursor ? [...items, ...(await everyPage(list, { ...query, cursor }))] : items;
  }
  const { listPeople, listAudit } = stack.as("org-owner");
  expect((await everyPage(listPeople, { q: "pAGE-" })).map(({ login }) => login)).toEqual(logins);
  expect((await everyPage(listAudit, { actor: "skewed" })).map(({ target }) => target)).toEqual(["2", "0", "3", "1"]);
});
