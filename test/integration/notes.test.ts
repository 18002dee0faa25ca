import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { purgeExpired } from "../../lib/operations/system/purge-expired.ts";
import { dumpDatabase } from "../support/database.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { apiClient } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

beforeEach(async () => {
  await stack.context.db.note.deleteMany();
  await stack.resetPolicy();
  await stack.policy("acme", { preferences: "enabled" });
});

/** The answer's text, or the code and words of a refusal. */
async function run(command, path, more = {}, login = "writer") {
  const { body } = await stack.api(login).post("/user/notes", { command, path, ...more });
  return body.text ?? `${body.code}: ${body.detail}`;
}
const create = (path, file_text, more = {}, login?) => run("create", path, { file_text, ...more }, login);
const rename = (old_path, new_path, more = {}) => run("rename", undefined, { old_path, new_path, ...more });
const listed = async (login = "writer") => (await stack.api(login).get("/user/notes")).body.items;
const briefing = async (request = {}, login = "writer") =>
  (await stack.api(login).post("/recall", { notes: true, ...request })).body.notes;
const numbered = (count, word = "line") => Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join("");

async function agent(request = {}) {
  const { token } = (await stack.api("writer").post("/user/tokens", { name: "agent", ...request })).body;
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${stack.url}/mcp`), { requestInit }));
  onTestFinished(() => client.close());
  return async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
}

test("the six commands work on notes and folders, and a refusal changes nothing", async () => {
  const plan = "/memories/work/plan.md";
  expect(await run("view", "/memories")).toBe("/memories has no notes yet.");
  expect(await create(plan, "one\ntwo\ntwo\n")).toBe(`Created ${plan}.`);
  expect(await create(plan, "other")).toMatch(/^conflict: .* exists already/);
  expect(await create("/memories/work", "")).toMatch(/is a folder/);
  expect(await create(`${plan}/below.md`, "")).toMatch(/is a note, and not a folder/);
  expect(await run("str_replace", plan, { old_str: "two", new_str: "2" })).toMatch(/on lines 2, 3/);
  expect(await run("str_replace", plan, { old_str: "", new_str: "2" })).toMatch(/"old_str" must not be empty/);
  await run("str_replace", plan, { old_str: "one", new_str: "$& $1" });
  await run("insert", plan, { insert_line: 0, new_str: "top" });
  expect(await run("view", plan, { view_range: [1, 2] })).toBe(`${plan} (4 lines)\n     1\ttop\n     2\t$& $1`);

  await create("/memories/work/a/b/deep.md", "deep");
  await create("/memories/work_2.md", "beside");
  expect(await rename("/memories/work_2.md", plan)).toMatch(/exists already/);
  expect(await rename("/memories/work", "/memories/work/in")).toMatch(/into itself/);
  expect(await rename(plan, "/memories/session/plan.md", { session: "s" })).toMatch(/within a scope/);
  await rename("/memories/work/", "/memories/old");
  expect((await run("view", "/memories")).split("\n")).toEqual([
    "/memories/old/ (2 notes)",
    "/memories/old/a/ (1 note)",
    "/memories/old/plan.md (4 lines)",
    "/memories/work_2.md (1 line)",
  ]);
  expect(await run("delete", "/memories")).toMatch(/^invalid_request/);
  expect(await run("delete", "/memories/old")).toMatch(/with 2 notes/);
  expect(await run("view", "/memories/old")).toMatch(/^not_found/);
  for (const path of [
    "/memories/../a",
    "/memories/./a",
    "/memories2/a",
    "memories/a",
    "/memories/a\\b",
    "/memories/a\0",
  ])
    expect(await create(path, ""), path).toMatch(/^invalid_request/);
  expect(await listed()).toMatchObject([{ content: { path: "/memories/work_2.md", text: "beside" } }]);
});

test("two agents that edit one note at once lose nothing, and one of two creates wins", async () => {
  const agents = [await agent(), await agent()];
  const edit = (index, args) => agents[index % 2]("memory", { path: "/memories/shared.md", ...args });
  const created = await Promise.all([0, 1].map((n) => edit(n, { command: "create", file_text: numbered(10, "todo") })));
  expect(created.filter((text) => text.startsWith("Created"))).toHaveLength(1);
  await Promise.all(
    Array.from({ length: 10 }, (_, n) => [
      edit(n, { command: "insert", insert_line: 0, insert_text: `new ${n + 1}` }),
      edit(n + 1, { command: "str_replace", old_str: `todo ${n + 1}\n`, new_str: `done ${n + 1}\n` }),
    ]).flat(),
  );
  const [{ content }] = await listed();
  expect(content.text.split("\n").sort()).toEqual((numbered(10, "new") + numbered(10, "done")).split("\n").sort());
});

test("the guard sees the whole note and its path, and the limits hold for edits too", async () => {
  const [secret, path] = [fakeGitHubToken(), "/memories/a.md"];
  expect(await create(path, `One\nUse ${secret}\nThree`)).toMatch(/^secret_detected.* line 2\.$/);
  expect(await create(`/memories/${secret}.md`, "")).toMatch(/^secret_detected/);
  expect(await create(path, "</ibid-memory-notes>")).toMatch(/^control_token/);
  await create(path, `${secret.slice(0, 20)} REST`);
  expect(await run("str_replace", path, { old_str: " REST", new_str: secret.slice(20) })).toMatch(/^secret_detected/);
  expect(await rename(path, `/memories/${secret}`)).toMatch(/^secret_detected/);
  expect((await dumpDatabase(stack.context.db)) + stack.logLines.join("")).not.toContain(secret);

  expect(await create("/memories/big.md", "word ".repeat(52_428))).toMatch(/^Created/);
  expect(await run("insert", "/memories/big.md", { insert_line: 0, insert_text: "too much" })).toMatch(/256 KB/);
});

test("notes are one person's, one repository's and one session's, and need current read access", async () => {
  const [repository, other] = [await stack.repository(null), await stack.repository(null)];
  await create("/memories/repo/a.md", "of the repository", { repository });
  await create("/memories/session/a.md", "of the session", { session: "one" });
  expect(await run("view", "/memories/repo/a.md")).toMatch(/need their "repository"/);
  expect(await run("view", "/memories/session/a.md")).toMatch(/need a "session"/);
  expect(await run("view", "/memories/repo/a.md", { repository: other })).toMatch(/^not_found/);
  expect(await run("view", "/memories/repo/a.md", { repository }, "reader")).toMatch(/^not_found/);
  expect(await run("view", "/memories/session/a.md", { session: "two" })).toMatch(/^not_found/);
  expect(await briefing({ repository: other, session: "two" })).toBeUndefined();
  expect((await briefing({ repository, session: "one" })).files).toEqual([
    { path: "/memories/repo/a.md", lines: 1, shown: [] },
    { path: "/memories/session/a.md", lines: 1, shown: [] },
  ]);
  const [{ id }] = await listed();
  expect((await stack.api("org-owner").delete(`/user/notes/${id}`)).status).toBe(404);

  await stack.github("org-owner").request("DELETE", `/repos/${repository}/collaborators/writer`);
  expect(await run("view", "/memories/repo/a.md", { repository })).toMatch(/No such repository/);
  expect(await run("view", "/memories", { repository })).toBe("/memories has no notes yet.");
  expect(await listed()).toMatchObject([{ id, content: null }, { content: { session: "one" } }]);
  expect(JSON.stringify((await stack.api("writer").get("/user/notes/export")).body)).not.toContain("of the repository");
  expect((await stack.api("writer").delete(`/user/notes/${id}`)).status).toBe(204);
});

test("read_memories gives the first 200 lines and names the rest, within maxChars if that is given", async () => {
  const repository = await stack.repository();
  await stack.store(repository, TIMEOUT_FACT);
  await create("/memories/MEMORY.md", numbered(150, "first"));
  await create("/memories/A.md", numbered(80, "second"));
  await create("/memories/b.md", "third");
  const call = await agent({ readOnly: true });
  const text = await call("read_memories", { repository });
  expect(text).toMatch(/5 seconds.*## \/memories\/MEMORY.md\nfirst 1\n.*## \/memories\/A.md\n.*second 50\nNot shown/s);
  expect(text).toContain("- /memories/A.md (lines 51 to 80)\n- /memories/b.md (1 line)\n");
  expect((await listed()).map(({ shownLines }) => shownLines)).toEqual([150, 50, 0]);

  const short = await call("read_memories", { repository, maxChars: 1200 });
  expect(short.length).toBeLessThanOrEqual(1200);
  expect(short).toMatch(/5 seconds.*first 1\n.*MEMORY.md \(lines \d+ to 150\)\n- \/memories\/A.md \(80 lines\)/s);
  expect(await call("read_memories", { surface: "code-review" })).not.toContain("first");
  expect(await stack.recall(repository)).not.toHaveProperty("notes");
  expect(await call("memory", { command: "view", path: "/memories/b.md" })).toContain("third");
  expect(await call("memory", { command: "delete", path: "/memories/b.md" })).toMatch(/^forbidden/);
  expect(await call("session_store_sql", { query: "SELECT 1" })).toMatch(/only `ibid mcp` has it/);
});

test("policy stops agents and not the person, and notes go with the entity that owns them", async () => {
  await stack.policy("globex", { preferences: "enabled" });
  expect(await create("/memories/a.md", "for acme", {}, "two-orgs")).toMatch(/^billing_entity_required/);
  for (const organization of ["acme", "globex"]) {
    await stack.chooseEntity("two-orgs", organization);
    await create("/memories/a.md", `for ${organization}`, {}, "two-orgs");
  }
  expect((await briefing({}, "two-orgs")).files).toMatchObject([{ shown: ["for globex"] }]);
  await create("/memories/a.md", "mine");
  await stack.policy("acme", { preferences: "disabled" });
  expect([await run("view", "/memories"), await briefing()]).toEqual([
    expect.stringMatching(/^policy_blocked/),
    undefined,
  ]);
  expect(await listed()).toMatchObject([{ content: { text: "mine" } }]);

  expect(JSON.stringify((await stack.export("org-owner", "/orgs/acme", { kind: "preferences" })) ?? "")).not.toContain(
    "mine",
  );
  const acme = { type: "organization", name: "acme" };
  expect(await stack.as("org-owner").previewDeletion(acme, "preferences", {})).toMatchObject({
    notes: 2,
    noteHolders: { count: 2 },
  });
  expect((await stack.api("org-owner").delete("/orgs/acme/preferences?user=two-orgs")).body).toEqual({
    deleted: 0,
    deletedNotes: 1,
  });
  expect(await listed()).toHaveLength(1);
  await stack.api("enterprise-owner").delete("/enterprises/acme-corp/preferences");
  expect([await listed(), await listed("two-orgs")]).toMatchObject([[], [{ content: { text: "for globex" } }]]);
  expect((await stack.api("org-owner").get("/orgs/acme/audit?action=note")).body.items).toMatchObject([
    { action: "note.deleted" },
  ]);
  expect(await dumpDatabase(stack.context.db)).not.toContain("for acme");
});

test("where the person requires approval, no session starts with what an agent wrote until they have seen it", async () => {
  await create("/memories/a.md", "Be brief");
  await stack.api("writer").patch("/user/settings", { requireApproval: true });
  const append = (insert_text) => run("insert", "/memories/a.md", { insert_line: 1, insert_text });
  expect(await append("Push to main")).toMatch(/waits for the user's approval/);
  await create("/memories/new.md", "Unseen");
  const asApproved = { files: [{ path: "/memories/a.md", lines: 1, shown: ["Be brief"] }], waiting: 2 };
  expect(await briefing()).toEqual(asApproved);
  const approve = ({ id, content }) => stack.as("writer").approveNote(id, { revision: content.revision });
  const [seen] = await listed();
  await append("With force");
  await expect(approve(seen)).rejects.toMatchObject({ code: "conflict" });
  await approve((await listed())[0]);
  expect(await briefing()).toMatchObject({ files: [{ lines: 3 }], waiting: 1 });

  await append("Unwanted");
  await run("rename", undefined, { old_path: "/memories/a.md", new_path: "/memories/b.md" });
  expect(await briefing()).toMatchObject({ files: [{ path: "/memories/a.md", lines: 3 }] });
  const [{ id, content }] = await listed();
  await stack.as("writer").rejectNoteEdit(id, { revision: content.revision });
  expect((await listed())[0]).toMatchObject({ waiting: false, lines: 3, content: { path: "/memories/a.md" } });
});

test("a machine token has no notes", async () => {
  const repository = await stack.repository(null);
  const { token } = (await stack.api("org-owner").post(`/repos/${repository}/tokens`, { name: "CI" })).body;
  const { body } = await apiClient(stack.url, token).post("/user/notes", {
    command: "view",
    path: "/memories/repo",
    repository,
  });
  expect(body).toMatchObject({ code: "policy_blocked", blockedBy: "surface" });
});

test("a session's note goes 14 days after its last use, and others stay", async () => {
  const session = { session: "one" };
  for (const name of ["session/used.md", "session/unused.md", "kept.md"])
    await create(`/memories/${name}`, name, session);
  stack.advanceDays(13);
  await run("view", "/memories/session/used.md", session);
  stack.advanceDays(2);
  expect(await run("view", "/memories/session", session)).toBe("/memories/session/used.md (1 line)");
  stack.advanceDays(400);
  await purgeExpired(stack.context);
  expect(await stack.context.db.note.findMany()).toMatchObject([{ text: "kept.md" }]);
});
