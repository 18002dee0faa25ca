import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../../lib/base/package-path.ts";
import { fakeGitHubToken } from "../../support/fakes.ts";
import { startIbid } from "../../support/process.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { callTool } from "../../support/tool-text.ts";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function machine() {
  const { path: folder, remove } = scratchFolder();
  onTestFinished(remove);
  const [home, env] = [join(folder, "home"), { IBID_HOME: join(folder, "home"), HOME: folder }];
  const file = join(home, "history.db");
  const history = (...args) => startIbid(["history", ...args], env, folder).ended;
  function open() {
    const db = new DatabaseSync(file);
    onTestFinished(() => db.close());
    return db;
  }
  return {
    folder,
    env,
    file,
    history,
    open,
    json: async (...args) => JSON.parse((await history(...args, "--output", "json")).stdout),
    rows: (query) => open().prepare(query).all().map(Object.values),
    /** Of the file and its journal. */
    bytes: () =>
      readdirSync(home)
        .map((name) => readFileSync(join(home, name), "latin1"))
        .join(""),
    async hook(client, event) {
      const { child, ended } = startIbid(["history", "record", "--client", client], env, folder);
      child.stdin.end(JSON.stringify({ session_id: "one", cwd: folder, ...event }));
      expect(await ended).toEqual({ code: 0, stdout: "", stderr: "" });
    },
    transcript(entries, name = "transcript.jsonl") {
      const lineOf = ([type, content, more]) =>
        JSON.stringify({
          type,
          sessionId: "one",
          gitBranch: "retry",
          timestamp: daysAgo(0),
          message: { content },
          ...more,
        });
      writeFileSync(join(folder, name), entries.map(lineOf).join("\n"));
      return join(folder, name);
    },
  };
}

test("nothing is recorded until it is turned on, and then neither the file nor its journal holds a secret", async () => {
  const { folder, file, history, hook, open, rows, bytes, transcript, json } = machine();
  await hook("claude-code", { prompt: "Too early" });
  expect(readdirSync(folder)).toEqual([]);
  await history("on");
  // While this is open, the journal stays.
  open().exec("SELECT 1 FROM turns");
  const secret = fakeGitHubToken();
  const prompt = `Retry orders with ${secret}, for issue #7`;
  for (const client of ["claude-code", "vscode"]) await hook(client, { prompt });
  const transcript_path = transcript([
    ["user", "Caveat", { isMeta: true }],
    ["user", `${prompt}<system-reminder>Not typed</system-reminder>`],
    ["user", "A sub-agent's task", { isSidechain: true }],
    [
      "assistant",
      [{ type: "tool_use", name: "Edit", input: { file_path: "src/orders.ts", new_string: "private code" } }],
    ],
    ["user", [{ type: "tool_result", content: "[retry 1a2b3c4] Retry orders\nprivate output" }]],
    [
      "assistant",
      [
        { type: "thinking", thinking: "private thought" },
        { type: "text", text: `Done with ${secret}.` },
      ],
      { gitBranch: secret },
    ],
  ]);
  await hook("claude-code", { transcript_path, last_assistant_message: `Done with ${secret}.` });
  expect(await json("import", transcript_path)).toMatchObject({ added: 0, known: 1 });

  expect(rows("SELECT turn_index, user_message, assistant_response FROM turns")).toEqual([
    [0, "Retry orders with [masked], for issue #7", "Done with [masked]."],
  ]);
  expect(rows("SELECT file_path FROM session_files")).toEqual([["src/orders.ts"]]);
  expect(rows("SELECT ref_type, ref_value FROM session_refs ORDER BY 1")).toEqual([
    ["commit", "1a2b3c4"],
    ["issue", "7"],
  ]);
  expect(readFileSync(`${file}-wal`, "latin1")).toContain("Retry orders");
  expect(bytes()).not.toMatch(new RegExp(`${secret.slice(4)}|private`, "i"));
  expect(["", "-wal", "-shm"].map((suffix) => statSync(file + suffix).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);

  await history("clear");
  await hook("claude-code", { transcript_path });
  expect(bytes()).not.toMatch(/orders|retri/i);
});

test("a slash command is one turn, which its files and commits find", async () => {
  const { history, hook, rows, transcript, json } = machine();
  await history("on");
  const typed = (name, args) =>
    `<command-message>x</command-message>\n<command-name>${name}</command-name>\n<command-args>${args}</command-args>`;
  await hook("claude-code", { prompt: "/review 7" });
  const transcript_path = transcript([
    ["user", typed("/model", "")],
    ["user", typed("/review", "7")],
    ["assistant", [{ type: "tool_use", name: "Read", input: { file_path: "src/cart.ts" } }]],
    ["assistant", "Committed as 9fceb02. Closes #44"],
  ]);
  await hook("claude-code", { transcript_path });
  await history("import", transcript_path);
  expect(rows("SELECT turn_index, user_message FROM turns")).toEqual([[0, "/review 7"]]);
  expect(rows("SELECT ref_value FROM session_refs")).toEqual([["9fceb02"], ["44"]]);
  const count = async (words) => (await json("search", words)).results.length;
  expect(await Promise.all(["cart.ts", "summarize my last 3 days", "what did I do yesterday?"].map(count))).toEqual([
    1, 1, 0,
  ]);
});

test("several agents record at once, each in its own format, into a file that does not exist yet", async () => {
  const { env, history, hook, rows, file } = machine();
  await history("off");
  writeFileSync(join(env.IBID_HOME, "settings.json"), '{"history":true}');
  const named = (id) => ({ session_id: undefined, ...id });
  await Promise.all([
    hook("codex", { session_id: "a", prompt: "A" }).then(() =>
      hook("codex", { session_id: "a", last_assistant_message: "a" }),
    ),
    hook("gemini", { session_id: "b", prompt: "B" }).then(() =>
      hook("gemini", { session_id: "b", prompt: "B", prompt_response: "b" }),
    ),
    hook("cursor", named({ conversation_id: "c", prompt: "C" })).then(() =>
      hook("cursor", named({ conversation_id: "c", text: "c" })),
    ),
    hook("copilot-cli", named({ sessionId: "d", prompt: "D" })).then(() =>
      hook("copilot-cli", named({ sessionId: "d", toolName: "edit", toolArgs: '{"path":"d.ts"}' })),
    ),
  ]);
  expect(
    rows(
      "SELECT agent_name, user_message, assistant_response FROM turns JOIN sessions s ON s.id = session_id ORDER BY s.id",
    ),
  ).toEqual([
    ["codex", "A", "a"],
    ["gemini", "B", "b"],
    ["cursor", "C", "c"],
    ["copilot-cli", "D", null],
  ]);
  expect(rows("SELECT session_id, file_path FROM session_files")).toEqual([["d", "d.ts"]]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("Copilot's store and transcripts are imported once, can be searched, and expire", async () => {
  const { folder, json, history, rows, bytes, transcript } = machine();
  const secret = fakeGitHubToken();
  const store = new DatabaseSync(join(folder, "session-store.db"));
  store.exec(`
    CREATE TABLE sessions (id, repository, summary, created_at);
    CREATE TABLE turns (session_id, turn_index, user_message, assistant_response, timestamp);
    CREATE TABLE checkpoints (session_id, checkpoint_number, title, overview, created_at);
    INSERT INTO sessions VALUES ('s', 'acme/shop', 'Zebras', datetime('now', '-30 days'));
    INSERT INTO turns VALUES ('s', 0, 'Count the zebras', 'Nine', datetime('now', '-30 days')),
      ('s', 1, 'Fix the flaky timeouts', 'Used ${secret}', datetime('now', '-2 days'));
    INSERT INTO checkpoints VALUES ('s', 1, 'Timeouts', '${secret}', datetime('now', '-1 days'))`);
  store.close();
  transcript([
    ["user", "Ancient", { timestamp: daysAgo(91) }],
    ["user", "Rename giraffes ㎡", { timestamp: daysAgo(20) }],
  ]);
  writeFileSync(join(folder, "other.jsonl"), '{"fact":"No transcript"}');
  const problems = [{ detail: expect.stringContaining("neither a transcript") }];
  expect(await json("import", folder)).toMatchObject({ sessions: 2, added: 3, expired: 1, problems });
  expect(await json("import", folder)).toMatchObject({ added: 0, known: 3 });

  const found = async (...words) => (await json("search", ...words)).results.map(({ text }) => text.split("\n")[0]);
  expect(await found("what did I work on this week?")).toEqual(["Zebras"]);
  expect(await found("timeout")).toEqual(["Timeouts", "Fix the flaky timeouts"]);
  expect(await found('giraffe" NEAR( *', "--days", "21")).toEqual(["Rename giraffes ㎡"]);
  await history("on", "--days", "10");
  expect(bytes()).not.toMatch(new RegExp(`${secret.slice(4)}|zebra|giraff|ancient`, "i"));
  expect(rows("SELECT summary FROM sessions")).toEqual([["Fix the flaky timeouts"]]);
});

test("an agent's SQL only reads, within limits of rows, characters and time", async () => {
  const { folder, env, history, hook, rows, file } = machine();
  await history("on");
  await hook("codex", { prompt: "Delete the commit; attach nothing" });
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [packagePath("dist", "ibid.cjs"), "mcp"], env }),
  );
  const sql = async (query) => {
    const { text, code } = await callTool(client, "session_store_sql", { query });
    const rows = text.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
    return { code, detail: text, rows, truncated: text.includes("\nCut at") };
  };
  const counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
  const endless = sql(`${counting} SELECT count(*) FROM n`);

  const { description } = (await client.listTools()).tools.at(-1);
  const [thisWeek, matching] = description.split("\n").slice(-2);
  expect((await sql(thisWeek)).rows).toMatchObject([{ summary: "Delete the commit; attach nothing" }]);
  expect((await sql(`${matching.replace("retry AND timeout", "delete AND commit")}; -- done`)).rows).toHaveLength(1);
  for (const query of [
    "WITH a AS (SELECT 1) DELETE FROM turns RETURNING id",
    "SELECT 1; DROP TABLE turns",
    `ATTACH '${join(folder, "other.db")}' AS other`,
    `VACUUM INTO '${join(folder, "copy.db")}'`,
    "PRAGMA journal_mode = DELETE",
    "CREATE TEMP TABLE t (a)",
  ])
    expect(await sql(query), query).toMatchObject({
      code: "invalid_request",
      detail: expect.stringContaining("Only one SELECT"),
    });
  expect((await sql("SELECT nothing_such FROM turns")).detail).toContain("no such column");
  expect(await sql(`${counting} SELECT i FROM n`)).toMatchObject({ rows: { length: 100 }, truncated: true });
  const long = await sql("SELECT hex(zeroblob(50000)) AS a, hex(zeroblob(50000)) AS a");
  expect([Object.keys(long.rows[0]), long.truncated, long.detail.length < 30_000]).toEqual([["a", "a_2"], true, true]);
  expect(await endless).toMatchObject({ code: "too_large", detail: expect.stringContaining("5 seconds") });
  expect([readdirSync(folder), statSync(file).size > 0, rows("SELECT count(*) FROM turns")]).toEqual([
    ["home"],
    true,
    [[1]],
  ]);
  await history("off");
  expect((await sql("SELECT 1")).code).toBe("policy_blocked");
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("session_store_sql");
});

test("a damaged file is named, and clear starts afresh", async () => {
  const { history, file, json } = machine();
  await history("on");
  writeFileSync(file, "no database".repeat(100));
  expect(await history("search")).toMatchObject({ code: 1, stderr: expect.stringContaining("ibid history clear") });
  await history("clear");
  expect(await json("status")).toMatchObject({ on: true, turns: 0 });
});
