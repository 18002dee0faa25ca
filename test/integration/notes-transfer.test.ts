import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const folder = scratchFolder();
afterAll(folder.remove);

const api = () => stack.api("two-orgs");
const PLAN = "/memories/plan.md";
let exported;

async function notes() {
  const { items } = (await api().get("/user/notes")).body;
  return items.map(({ billingEntity, content }) => `${billingEntity.login} ${content.path} ${content.text}`).sort();
}

async function importLines(records) {
  const file = join(folder.path, "notes.jsonl");
  writeFileSync(file, records.map((record) => JSON.stringify(record)).join("\n"));
  const { token } = (await api().post("/user/tokens", { name: "import" })).body;
  const variables = { IBID_URL: stack.url, IBID_TOKEN: token, IBID_HOME: folder.path };
  const { code, stdout } = await startIbid(["import", file, "--output", "json"], variables, folder.path).ended;
  return { code, ...JSON.parse(stdout) };
}

beforeEach(async () => {
  await stack.context.db.note.deleteMany();
  for (const owner of ["acme", "globex"]) await stack.policy(owner, { preferences: "enabled" });
  for (const owner of ["acme", "globex"]) {
    await stack.chooseEntity("two-orgs", owner);
    await api().post("/user/notes", { command: "create", path: PLAN, file_text: `for ${owner}` });
  }
  exported = (await api().get("/user/notes/export")).body.sort((a, b) => a.text.localeCompare(b.text));
  await api().delete("/user/notes");
});

test("the notes of two billing entities return to their owners, once, even with no default", async () => {
  await api().patch("/user/settings", { defaultBillingEntity: null });
  exported[0].billingEntity.login = "renamed-since";
  expect(await importLines(exported)).toMatchObject({ code: 0, created: 2 });
  expect(await notes()).toEqual([`acme ${PLAN} for acme`, `globex ${PLAN} for globex`]);
  expect(await importLines(exported)).toMatchObject({ code: 0, created: 0, skipped: 2 });
});

test("a note whose owner is not the person's sponsor fails by name, and goes to nobody else", async () => {
  exported[0].billingEntity = { type: "organization", login: "initech", id: 999_999 };
  const { code, records } = await importLines(exported);
  expect([code, records[0].outcome, records[0].detail]).toEqual([1, "failed", expect.stringContaining("initech")]);
  expect(await notes()).toEqual([`globex ${PLAN} for globex`]);
});

test("an export that names no owners loses neither note, and says whose they become", async () => {
  const ownerless = exported.map(({ billingEntity: _, ...record }) => record);
  const named = { outcome: "created", detail: expect.stringContaining("globex") };
  expect(await importLines(ownerless)).toMatchObject({ code: 0, records: [named, named] });
  expect(await notes()).toEqual(["globex /memories/plan (2).md for globex", `globex ${PLAN} for acme`]);
  expect(await importLines(ownerless)).toMatchObject({ created: 0, skipped: 2 });
});
