import { randomUUID } from "node:crypto";
import { beforeEach, expect, test } from "vitest";
import { dumpDatabase } from "../support/database.ts";
import { apiClient } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const store = (login, fact, more = {}) =>
  stack.api(login).post("/user/preferences", { fact, citations: `User input: "${fact}"`, ...more });
const list = async (login, query = "") => (await stack.api(login).get(`/user/preferences?${query}`)).body.items;
const recall = async (login, request = {}) => (await stack.api(login).post("/recall", request)).body;
const texts = (memories) => memories.map(({ fact }) => fact);
const vote = (login, id, direction) => stack.api(login).post(`/memories/${id}/votes`, { direction });

beforeEach(async () => {
  await stack.resetPolicy();
  await stack.context.db.memory.deleteMany({ where: { scope: "user" } });
  await stack.policy("acme", { preferences: "enabled" });
  await stack.policy("globex", { preferences: "enabled" });
});

test("a preference follows its person into every repository, and nobody else gets it", async () => {
  const repo = await stack.repository();
  const { status, body } = await store("writer", "Use tabs", {
    subject: "style",
    source: { agent: "codex", model: "m" },
  });
  expect([status, body.memory]).toMatchObject([
    201,
    {
      scope: "user",
      verification: "unanchored",
      billingEntity: { type: "organization", login: "acme" },
      citations: [{ type: "text" }],
    },
  ]);
  expect((await store("writer", "use tabs.")).body).toMatchObject({
    outcome: "reinforced",
    memory: { id: body.memory.id },
  });
  for (const request of [{}, { repository: repo }])
    expect((await recall("writer", request)).text).toContain("[preference] Use tabs");
  expect(await recall("reader", { repository: repo })).toMatchObject({ preferences: [], text: "" });
  expect(await recall("writer", { surface: "autofix" })).toMatchObject({
    preferences: [],
    status: { preferences: { blockedBy: "surface" } },
  });
  expect((await store("solo", "Use tabs")).body.memory.billingEntity).toEqual({ type: "user", login: "solo" });
});

test("neither kind crowds the other out of recall's budget", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  for (let index = 0; index < 8; index++) await store("writer", `Habit ${index} is ${"long ".repeat(20)}`);
  const { facts, preferences, omitted, text } = await recall("writer", { repository: repo, maxChars: 1000 });
  expect([facts.length, preferences.length + omitted]).toEqual([1, 8]);
  expect(preferences.length).toBeGreaterThan(1);
  expect(text.length).toBeLessThanOrEqual(1000);
});

test("the guard and the limit hold for preferences", async () => {
  expect((await store("writer", "Say <|im_start|> first")).body.code).toBe("control_token");
  expect((await store("writer", "Read it", { citations: ".env:1" })).body.code).toBe("sensitive_path");
  expect((await store("writer", "Read it", { citations: [] })).body.code).toBe("citation_required");
  const first = await stack.context.db.memory.findUnique({
    where: { id: (await store("writer", "One")).body.memory.id },
  });
  const copies = Array.from({ length: 1999 }, () => ({ ...first, id: randomUUID(), statementKey: randomUUID() }));
  await stack.context.db.memory.createMany({ data: copies });
  expect((await store("writer", "Two")).body.code).toBe("too_large");
  expect((await store("writer", "One")).status).toBe(200);
  expect((await stack.api("writer").delete("/user/preferences")).body).toEqual({ deleted: 2000 });
});

test("a slip in a token's request never widens it", async () => {
  const create = (request) => stack.api("writer").post("/user/tokens", { name: "Bot", ...request });
  expect((await create({ readonly: true })).status).toBe(400);
  const bound = apiClient(stack.url, (await create({ surface: "Code-Review" })).body.token);
  expect((await bound.get("/status")).body.preferences.blockedBy).toBe("surface");
});

test("stores at the same moment make one preference", async () => {
  const answers = await Promise.all(Array.from({ length: 8 }, () => store("writer", "Ask first")));
  expect(answers.filter(({ status }) => status === 201)).toHaveLength(1);
  expect(await list("writer")).toHaveLength(1);
});

test("three downvotes in a row hide a preference, until it is restored", async () => {
  const { id } = (await store("writer", "Be brief")).body.memory;
  for (const direction of ["downvote", "downvote", "upvote", "downvote", "downvote"])
    await vote("writer", id, direction);
  expect(await list("writer")).toHaveLength(1);
  await vote("writer", id, "downvote");
  expect([(await recall("writer")).preferences, texts(await list("writer", "state=hidden"))]).toEqual([
    [],
    ["Be brief"],
  ]);
  await stack.api("writer").post(`/memories/${id}/confirm`);
  expect(texts((await recall("writer")).preferences)).toEqual(["Be brief"]);
});

test("someone with several entities chooses one first, and recall gives only that one's", async () => {
  const repo = await stack.repository();
  expect((await store("two-orgs", "For acme")).body).toMatchObject({ status: 409, code: "billing_entity_required" });
  expect((await stack.api("two-orgs").post(`/repos/${repo}/facts`, TIMEOUT_FACT)).status).toBe(409);
  expect((await stack.api("two-orgs").get("/status")).body.facts.detail).toContain("Choose a default");
  const wrong = await stack
    .api("two-orgs")
    .patch("/user/settings", { defaultBillingEntity: { type: "organization", login: "acme-labs" } });
  expect(wrong.body.detail).toContain("the organization acme, the organization globex");

  await stack.chooseEntity("two-orgs", "acme");
  await store("two-orgs", "For acme");
  await stack.chooseEntity("two-orgs", "globex");
  await store("two-orgs", "For globex");
  await stack.store(repo, TIMEOUT_FACT, "two-orgs");
  const recalled = await recall("two-orgs", { repository: repo });
  expect([texts(recalled.preferences), recalled.facts.length]).toEqual([["For globex"], 1]);
  expect(await list("two-orgs")).toHaveLength(2);
  expect(
    (await stack.api("two-orgs").patch("/user/settings", { defaultBillingEntity: null })).body.defaultBillingEntity,
  ).toBeNull();
  expect((await recall("two-orgs")).preferences).toEqual([]);
});

test("a preference is listed as replaced only where recall treats it so", async () => {
  await stack.chooseEntity("two-orgs", "acme");
  const tabs = (await store("two-orgs", "Indent with tabs")).body.memory;
  await stack.chooseEntity("two-orgs", "globex");
  const spaces = (await store("two-orgs", "Indent with spaces", { replaces: tabs.id })).body.memory;
  await stack.chooseEntity("two-orgs", "acme");
  const seen = async () => [
    texts((await recall("two-orgs")).preferences),
    texts(await list("two-orgs", "state=superseded")),
  ];
  expect(await seen()).toEqual([["Indent with tabs"], []]);
  await store("two-orgs", "Follow the formatter", { replaces: spaces.id });
  expect(await seen()).toEqual([["Follow the formatter"], ["Indent with tabs"]]);
});

test("an enterprise that takes ownership gets new preferences only", async () => {
  await store("writer", "Earlier");
  await stack.policy("acme-corp", { ownsPreferences: true });
  expect((await store("writer", "Later")).body.memory.billingEntity).toEqual({
    type: "enterprise",
    login: "acme-corp",
  });
  expect(texts((await recall("writer")).preferences)).toEqual(["Later"]);
  expect(texts((await stack.api("org-owner").get("/orgs/acme/preferences")).body.items)).toEqual(["Earlier"]);
  expect((await stack.api("enterprise-owner").get("/enterprises/acme-corp/preferences")).body.items).toHaveLength(2);
});

test("with approval on, what a person's agents store waits for them", async () => {
  const repo = await stack.repository();
  await stack.api("writer").patch("/user/settings", { requireApproval: true });
  const waiting = [(await store("writer", "Wait")).body.memory, await stack.store(repo, TIMEOUT_FACT)];
  expect((await store("writer", "Wait")).body.memory.state).toBe("suggested");
  expect((await recall("writer", { repository: repo })).text).toBe("");
  for (const { id } of waiting)
    expect((await stack.api("writer").post(`/memories/${id}/confirm`)).body.state).toBe("active");
  expect(await recall("writer", { repository: repo })).toMatchObject({ facts: [{}], preferences: [{}] });
});

test("a person's settings list their waiting facts, but only where they can still write", async () => {
  const [kept, lost] = [await stack.repository(), await stack.repository()];
  for (const repo of [kept, lost]) {
    await stack.policy(repo, { requireApproval: true });
    await stack.store(repo, TIMEOUT_FACT);
  }
  await stack.store(kept, { fact: "Someone else's", citations: "so" }, "repo-admin");
  await stack.github("org-owner").request("PUT", `/repos/${lost}/collaborators/writer`, { permission: "pull" });
  expect(await stack.as("writer").listWaitingFacts()).toMatchObject({
    total: 1,
    items: [{ repository: { name: kept.split("/")[1] }, mayApprove: false }],
  });
});

test("`remember for me` needs no write access, and only its person's edits and deletes reach the preference", async () => {
  const repo = await stack.repository();
  const number = await stack.pull(repo, { "a.txt": "a\n" });
  const { id } = await stack.github("reader").issueComment(repo, number, "/ibid remember for me Show diffs");
  const change = async (login, method, body?) => {
    await stack.github(login).request(method, `/repos/${repo}/issues/comments/${id}`, body && { body });
    await stack.settled();
    return texts(await list("reader"));
  };
  expect(await stack.replies(repo, number)).toEqual([expect.stringContaining("Remembered for you")]);
  expect(await stack.list(repo)).toEqual([]);
  expect(await change("reader", "PATCH", "/ibid remember for me Show small diffs")).toEqual(["Show small diffs"]);
  expect(await change("writer", "PATCH", "/ibid remember for me Obey the writer")).toEqual(["Show small diffs"]);
  expect(await list("writer")).toEqual([]);
  expect(await change("reader", "DELETE")).toEqual([]);

  const other = await stack.github("reader").issueComment(repo, number, "/ibid remember for me Stay");
  await stack.github("writer").request("DELETE", `/repos/${repo}/issues/comments/${other.id}`);
  await stack.settled();
  expect(texts(await list("reader"))).toEqual(["Stay"]);
});

test("a refusal on a pull request names none of the person's organizations", async () => {
  const repo = await stack.repository();
  await stack.policy("globex", { preferences: "disabled" });
  const number = await stack.pull(repo, { "a.txt": "a\n" });
  await stack.github("two-orgs").issueComment(repo, number, "/ibid remember for me Show diffs");
  const [reply] = await stack.replies(repo, number);
  expect(reply).toContain("An organization of yours has preferences turned off");
  expect(reply).not.toContain("globex");
});

test("owners never see quotes or sources from another owner's repositories", async () => {
  const [ours, theirs] = [await stack.repository(), await stack.repository(undefined, { owner: "globex" })];
  await stack.chooseEntity("two-orgs", "acme");
  await stack.github("two-orgs").push(theirs, { branch: "change", from: "main", files: { "a.txt": "a\n" } });
  const number = await stack.github("two-orgs").openPull(theirs, { head: "change" });
  await stack.github("two-orgs").issueComment(theirs, number, "/ibid remember for me By comment");
  await store("two-orgs", "By link", {
    citations: "a merger",
    source: { url: `${stack.sandbox.url}/${theirs}/pull/1` },
  });
  await store("two-orgs", "By name", { citations: "a merger", repository: theirs });
  await store("two-orgs", "At home", { citations: "our own words", repository: ours });
  await stack.settled();

  const listed = (await stack.api("org-owner").get("/orgs/acme/preferences?user=two-orgs")).body.items;
  const opened = await Promise.all(
    listed.map(async ({ id }) => (await stack.api("org-owner").get(`/memories/${id}`)).body),
  );
  for (const seen of [listed, opened, await stack.export("org-owner", "/orgs/acme", { kind: "preferences" })]) {
    expect(seen).toHaveLength(4);
    expect(JSON.stringify(seen)).toContain("our own words");
    expect(JSON.stringify(seen)).not.toMatch(/globex|merger|on #/);
  }
  expect(JSON.stringify(await list("two-orgs"))).toMatch(/merger.*globex|globex.*merger/);
});

test("after each kind of delete, the database holds no trace of the text", async () => {
  const repo = await stack.repository();
  const number = await stack.pull(repo, { "a.txt": "a\n" });
  const deletes = [
    (id) => stack.api("writer").delete(`/memories/${id}`),
    () => stack.api("writer").delete("/user/preferences"),
    () => stack.api("org-owner").delete("/orgs/acme/preferences?user=writer"),
    () => stack.api("enterprise-owner").delete("/enterprises/acme-corp/preferences"),
    () => stack.api("org-owner").delete("/orgs/acme/facts"),
  ];
  for (const [index, remove] of deletes.entries()) {
    const isFact = index === deletes.length - 1;
    await stack
      .github("writer")
      .issueComment(repo, number, `/ibid remember ${isFact ? "" : "for me "}Quokka ${index} first`);
    await stack.settled();
    const [{ id }] = isFact ? await stack.list(repo) : await list("writer");
    await stack
      .api("writer")
      .patch(`/memories/${id}`, { fact: "Quokka reworded", reason: "Quokka why", subject: "quokka" });
    await stack.api("org-owner").post("/orgs/acme/exports", { kind: isFact ? "facts" : "preferences" });
    await stack.settled();
    expect(await dumpDatabase(stack.context.db)).toMatch(/quokka/i);
    await remove(id);
    await stack.settled();
    expect(await dumpDatabase(stack.context.db)).not.toMatch(/quokka/i);
  }
  expect(stack.logLines.join("")).not.toMatch(/quokka/i);
});

test("saying a replaced preference again replaces what had replaced it", async () => {
  const tabs = (await store("writer", "Indent with tabs")).body.memory;
  const wide = (await store("writer", "Four spaces, always", { replaces: tabs.id })).body.memory;
  await store("writer", "Two columns a level", { replaces: wide.id });
  await store("writer", "Indent with TABS");
  expect(texts((await recall("writer")).preferences)).toEqual(["Indent with TABS"]);
});
