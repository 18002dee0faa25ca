import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { databaseVariables } from "../support/database.ts";
import { fakePrivateKey } from "../support/fakes.ts";
import { postWebhook } from "../support/http.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { eventually, HTTP_FILE } from "../support/stack.ts";

/** An embedded database takes seconds to create, so only a `fresh` one does not start from a copy. */
async function installation({ fresh = false } = {}) {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const variables = {
    ...(await databaseVariables()),
    IBID_DATA_DIR: join(folder.path, "a folder with a long name ".repeat(5)),
  };
  const template = inject("embeddedTemplate");
  if (template && !fresh) cpSync(template, variables.IBID_DATA_DIR, { recursive: true });
  return {
    folder: folder.path,
    open: () => openDatabase(loadConfig(variables), createLog("silent")),
    serve(more = {}) {
      const ibid = startIbid(["serve", "--port", "0"], { ...variables, ...more });
      onTestFinished(() => ibid.stop("SIGKILL"));
      return { ...ibid, url: async () => /http\S+/.exec(await ibid.ready())[0] };
    },
  };
}

test("with no App the server starts and says what is missing; a second one on its folder is refused", async () => {
  const { serve } = await installation({ fresh: true });
  const first = serve();
  const url = await first.url();
  expect(first.output.stderr).toMatch(/No GitHub App is configured.*APP_ID, PRIVATE_KEY, WEBHOOK_SECRET/);
  expect(await (await fetch(url)).text()).toContain("WEBHOOK_SECRET");
  expect(await (await fetch(`${url}/api/v1/status`)).json()).toMatchObject({ status: 503, code: "not_configured" });
  expect(await serve().ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Another Ibid process is using"),
  });
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
  expect((await first.stop()).code).toBe(0);
});

test("an App without a webhook secret does not start", async () => {
  const ibid = (await installation()).serve({ APP_ID: "1", PRIVATE_KEY: fakePrivateKey(), WEBHOOK_SECRET: "" });
  expect(await ibid.ended).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("WEBHOOK_SECRET is missing"),
  });
});

test("migrations apply once, and a database from a newer release is refused", async () => {
  const { open } = await installation();
  await (await open()).close();
  const database = await open();
  await database.pool.query(
    "INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', 'x', '9999_future', now())",
  );
  await database.close();
  await expect(open()).rejects.toThrow(/newer release.*9999_future/);
});

// On PostgreSQL, replicas.test.ts does this and more.
test.skipIf(inject("postgresSocket"))("kill -9 loses and doubles no command", { timeout: 180_000 }, async () => {
  const { folder, serve, open } = await installation();
  const sandbox = await startSandbox({ dataDir: join(folder, "github"), port: 0 });
  onTestFinished(sandbox.close);
  const writer = sandbox.as("writer");
  sandbox.webhooks.hold();
  const repo = await sandbox.as("org-owner").createRepository("acme", "shop");
  await writer.push(repo, { files: { "README.md": "# Shop\n" } });
  await writer.push(repo, { branch: "change", from: "main", files: { "http.ts": HTTP_FILE } });
  const number = await writer.openPull(repo, { head: "change" });
  const rules = Array.from({ length: 6 }, (_, index) => `Rule ${index + 10} holds`);
  for (const rule of rules)
    await writer.reviewComment(repo, number, { body: `/ibid remember ${rule}`, path: "http.ts", line: 3 });
  const deliveries = sandbox.webhooks.release().filter(({ event }) => event === "pull_request_review_comment");
  sandbox.webhooks.hold();
  const replies = async () => (await writer.listReviewComments(repo, number)).filter(({ user }) => user.type === "Bot");

  // Killed as soon as GitHub has taken a reply, with the others still to do. Nothing is ever delivered again.
  sandbox.faults.set({ kind: "slow", match: /POST .*\/replies$/, delayMs: 300 });
  const first = serve(serverVariables(sandbox));
  const url = await first.url();
  const statuses = await Promise.all(
    deliveries.map((delivery) => postWebhook(url, sandbox.app.webhookSecret, delivery)),
  );
  await eventually(async () => expect(await replies()).not.toEqual([]));
  await first.stop("SIGKILL");
  expect(statuses).toEqual(rules.map(() => 202));

  const second = serve(serverVariables(sandbox));
  await second.url();
  const answered = async () => new Set((await replies()).map((reply) => reply.in_reply_to_id)).size;
  await eventually(async () => expect(await answered()).toBe(rules.length));
  await second.stop();
  expect(await replies()).toHaveLength(rules.length);
  const database = await open();
  const facts = await database.db.memory.findMany({ orderBy: { text: "asc" } });
  await database.close();
  expect(facts.map(({ text }) => text)).toEqual(rules);
});
