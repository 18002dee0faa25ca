import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startIbid } from "../support/process.ts";
import { createShop, released, releasedLines } from "../support/released.ts";
import { scratchFolder } from "../support/scratch.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const folder = scratchFolder();
afterAll(folder.remove);

beforeAll(async () => {
  await createShop(stack.sandbox, folder.path);
  await stack.policy("acme/shop", { learning: false });
  await stack.settled();
  await stack.api("org-owner").delete("/repos/acme/shop/facts");
  for (const owner of ["acme", "globex"]) await stack.policy(owner, { preferences: "enabled" });
  await stack.chooseEntity("two-orgs", "acme");
});

async function ibid(args, variables = {}) {
  const { stdout, stderr } = await startIbid(args, { IBID_HOME: folder.path, ...variables }, folder.path).ended;
  expect(stdout, stderr).not.toBe("");
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

async function importAs(login, name) {
  const { token } = (await stack.api(login).post("/user/tokens", { name: "import" })).body;
  return (await ibid(["import", released(name), "--output", "json"], { IBID_URL: stack.url, IBID_TOKEN: token }))[0];
}

const byText = (records, pick) => Object.fromEntries(records.map((record) => [record.fact, pick(record)]));

test("the facts that release 0.1.0 exported come back with their states, verdicts, places and wordings", async () => {
  expect(await importAs("writer", "facts.jsonl")).toMatchObject({ created: 13, failed: 0 });
  const essence = ({ subject, reason, citations, ibid: { state, verification, paths, wordings } }) => ({
    ...{ subject, reason: reason || "No reason was given.", citations, state, verification, paths },
    wordings: wordings.map(({ text }) => text),
  });
  const again = await stack.export("writer", "/repos/acme/shop", { kind: "facts" });
  expect(byText(again, essence)).toEqual(byText(releasedLines("facts.jsonl"), essence));
  expect(await importAs("writer", "facts.jsonl")).toMatchObject({ created: 0, failed: 0 });
});

test("so do its preferences, each to its owner", async () => {
  expect(await importAs("two-orgs", "preferences.jsonl")).toMatchObject({ created: 2, failed: 0 });
  const essence = ({ citations, ibid: { state, billingEntity } }) => ({ citations, state, billingEntity });
  const again = await stack.export("two-orgs", "/user", { kind: "preferences" });
  expect(byText(again, essence)).toEqual(byText(releasedLines("preferences.jsonl"), essence));
});

test("and its notes, two of which have one path", async () => {
  expect(await importAs("two-orgs", "notes.jsonl")).toMatchObject({ created: 4, failed: 0 });
  const { items } = (await stack.api("two-orgs").get("/user/notes")).body;
  expect(Object.fromEntries(items.map(({ content }) => [content.path, content]))).toMatchObject({
    "/memories/plan.md": { text: "# Plan for globex\n" },
    "/memories/plan (2).md": { text: "# Plan for acme\n" },
    "/memories/repo/layout.md": { text: "Billing is in src/billing 🙂\n", repository: "acme/shop" },
    "/memories/session/todo.md": { text: "- finish the retry\n", session: "one" },
  });
});

test("its history has every row, is searched, and takes new turns", async () => {
  copyFileSync(released("history.db"), join(folder.path, "history.db"));
  writeFileSync(join(folder.path, "settings.json"), JSON.stringify({ history: true, historyDays: 36_500 }));
  const lines = releasedLines("history-rows.jsonl");
  for (const name of new Set(lines.map(({ table }) => table))) {
    const rows = lines.filter(({ table }) => table === name).map(({ row }) => row);
    expect(await ibid(["history", "sql", `SELECT * FROM ${name} ORDER BY rowid`]), name).toMatchObject(rows);
  }

  const recording = startIbid(["history", "record", "--client", "codex"], { IBID_HOME: folder.path }, folder.path);
  recording.child.stdin.end(JSON.stringify({ session_id: "later", prompt: "Test the cancellation" }));
  await recording.ended;
  const [{ results }] = await ibid(["history", "search", "cancellation", "--output", "json"]);
  expect(results.map(({ session }) => session).sort()).toEqual(["later", "retries"]);
});
