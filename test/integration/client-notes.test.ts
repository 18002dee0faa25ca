import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { fakeGitHubToken } from "../support/fakes.ts";
import { fakeServer, machineOf } from "../support/machine.ts";
import { HTTP_FILE, useStack } from "../support/stack.ts";

const stack = useStack();

beforeEach(async () => {
  await stack.policy("acme", { preferences: "enabled", sensitivePaths: [] });
  await stack.api("writer").delete("/user/notes");
});

const notes = async () => (await stack.api("writer").get("/user/notes")).body.items.map(({ content }) => content);

test("a session starts with its notes, within the hook's limit, and its MCP server shares its session", async () => {
  const { repo, ibid, agent } = await machineOf(stack);
  const fact = "Always run the tests before a commit";
  await stack.store(repo, { fact, citations: "User input: always" });
  const start = async (source, session_id = "one") => {
    const { stdout } = await ibid(["context", "--client", "claude-code"], { input: { session_id, source } });
    expect(stdout.length).toBeLessThanOrEqual(10_000);
    return JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };
  await start("startup");
  const [own, stranger] = [await agent(), await agent()];
  const create = (path, file_text) => own.call("memory", { command: "create", path, file_text });
  await create("/memories/session/plan.md", "step one");
  await create("/memories/repo/layout.md", "apps and libs");
  await create(
    "/memories/long.md",
    Array.from({ length: 210 }, (_, n) => `"Habit" ${n + 1}: ${"so ".repeat(20)}`).join("\n"),
  );
  expect((await stranger.call("memory", { command: "view", path: "/memories" })).text).toMatch(/^(?!.*plan).*layout/s);

  const text = await start("compact");
  const last = Number([...text.matchAll(/"Habit" (\d+)/g)].at(-1)[1]);
  expect(text).toContain(fact);
  expect(text).toContain(
    `(lines ${last + 1} to 210)\n- /memories/repo/layout.md (1 line)\n- /memories/session/plan.md`,
  );
  expect((await ibid(["context"])).stdout).toMatch(/"Habit" 200: [so ]+\nNot shown/);

  await start("clear", "two");
  await create("/memories/session/next.md", "step two");
  expect(await start("compact", "two")).toMatch(/^(?!.*plan\.md).*session\/next\.md/s);
});

test("a folder of notes is imported as VS Code or Claude Code keeps it, once, and an export comes back", async () => {
  const { repo, root, outside, write, json, ibid } = await machineOf(stack);
  const vscode = "../copilot-chat/memory-tool/memories";
  write(`${vscode}/habits.md`, Buffer.from("\uFEFFCafé\r\nfirst\r\n", "utf16le"));
  write(`${vscode}/keys.md`, `Use ${fakeGitHubToken()}`);
  write(`${vscode}/repo/build.md`, "Run make");
  write(`${vscode}/${btoa("0b9d1c52-7e1f-4a55-9c3e-2f6a8d4b7e10")}/plan.md`, "Past");
  expect(await json("import", "../copilot-chat", "--dry-run")).toMatchObject({ created: 2, skipped: 1, failed: 1 });
  expect(await notes()).toEqual([]);
  await ibid(["import", "../copilot-chat"]);
  expect(await json("import", vscode)).toMatchObject({ created: 0, skipped: 3 });

  const claude = (project) => `../.claude/projects/${project.replace(/[^A-Za-z\d]/g, "-")}/memory`;
  for (const project of [root, "/other/project"]) write(`${claude(project)}/MEMORY.md`, "- [Build](build.md)\n");
  expect(await ibid(["import", claude("/other/project")])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--repo"),
  });
  await ibid(["import", claude(root)]);
  const imported = await notes();
  expect(imported).toMatchObject([
    { path: "/memories/habits.md", text: "Café\nfirst\n", repository: null },
    { path: "/memories/repo/MEMORY.md", repository: repo },
    { path: "/memories/repo/build.md", repository: repo },
  ]);

  const { body } = await stack.as("writer").exportNotes();
  writeFileSync(
    join(outside, "notes.jsonl"),
    (await new Response(body).text()).replace(/"type":"note",(.*)\}/g, '$1,"type":"note"}'),
  );
  await stack.api("writer").delete("/user/notes");
  await ibid(["import", "notes.jsonl"], { cwd: outside });
  expect(await notes()).toEqual(imported);
});

test("edits steer recall, and no request holds a secret or a word of a file that is off limits", async () => {
  const files = {
    "src/http.ts": HTTP_FILE,
    "src/settings.ts": "export {};\n",
    "config.yml": "a: b\n",
    ".env": "A=b\n",
  };
  const { repo, write, ibid, agent } = await machineOf(stack, {
    ...files,
    "forced.log": "old\n",
    ".gitignore": "local/\n",
  });
  await stack.policy("acme", { sensitivePaths: ["vault/"] });
  for (const login of ["writer", "repo-admin"])
    await stack.store(repo, { fact: "Squash merges", citations: "said so" }, login);
  await stack.store(repo, { fact: "Invoices are rounded half to even", citations: "said so" });

  const letters = (count) =>
    [...randomBytes(count)].map((byte, n) => (n % 2 ? "aeiou" : "bdfgklmnpr")[byte % 5]).join("");
  const secrets = [fakeGitHubToken(), randomBytes(16).toString("hex"), ...Array.from({ length: 7 }, () => letters(12))];
  write("src/settings.ts", `export const github = "${secrets[0]}"; // ${secrets[1]}\nconnect('${secrets[2]}');\n`);
  write("config.yml", `password: ${secrets[3]}\nsigning: ${secrets[4]}\n`);
  write(".env", `${secrets[5]}\n`);
  write(".gitignore", "local/\n*.log\n");
  for (const [index, path] of ["local/notes.txt", "forced.log", "vault/plans.txt"].entries())
    write(path, `${secrets[6 + index]}\n`);
  write("src/http.ts", `${HTTP_FILE}export const roundInvoice = (invoice) => invoice.total;\n`);

  const sent = [];
  const IBID_URL = await fakeServer(async (request, response) => {
    const body = `${Buffer.concat(await request.toArray())}`;
    sent.push({ request: `POST ${IBID_URL}${request.url}\n  ${body}`, headers: request.headers });
    const answer = await fetch(stack.url + request.url, {
      method: "POST",
      headers: { authorization: request.headers.authorization },
      body,
    });
    response.writeHead(answer.status).end(await answer.text());
  });
  const options = { variables: { IBID_URL } };
  expect((await ibid(["context"], options)).stdout).toMatch(/Invoices.*Squash/s);
  const { stdout: explained } = await ibid(["context", "--explain"], options);
  const [address, report] = sent.pop().request.split("\n");
  expect(explained).toContain(address.split("/api/v1")[1]);
  expect(Object.keys(JSON.parse(report))).toEqual([
    "facts",
    "preferences",
    "withheld",
    "moment",
    "repository",
    "client",
  ]);
  expect(sent).toHaveLength(2);
  for (const { request } of sent) expect(explained).toContain(request);
  expect(sent[1].request).toMatch(/src\/http.ts.*roundInvoice/);

  const { facts } = await agent([], { IBID_URL });
  expect(await facts({ query: "fix this" })).toEqual(["Invoices are rounded half to even"]);
  expect(await facts({ query: "what is the capital of France" })).toEqual([]);
  const wire = JSON.stringify(sent);
  expect([...secrets, ".env", "local/", "forced", "vault"].filter((text) => wire.includes(text))).toEqual([]);
});

test("a task about failing tests gets the test command, and --explain names its intent", async () => {
  const { repo, json, ibid } = await machineOf(stack);
  for (const fact of ["Use `pnpm vitest run`, never the watcher", "Checkout totals are cents", "Squash merges"])
    await stack.store(repo, { fact, citations: "said so" });
  const recalled = async (task) => (await json("recall", task)).facts.map(({ fact }) => fact.split(" ")[0]).sort();
  expect(await recalled("the checkout suite is red")).toEqual(["Checkout", "Use"]);
  expect(await recalled("explain checkout")).toEqual(["Checkout"]);
  expect((await ibid(["context", "--explain", "--task", "why do the tests fail?"])).stdout).toMatch(/^Intent: testing/);
});
