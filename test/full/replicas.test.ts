import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { startCluster } from "../support/cluster.ts";
import { apiClient, postWebhook } from "../support/http.ts";
import { randomNumbers, shuffled } from "../support/random.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT } from "../support/stack.ts";

const SEED = Number(process.env.FAULT_SEED ?? 20_261_225);
const storm = process.env.LONG_FAULTS
  ? { repositories: 16, commands: 1600, deliveries: 2000, kills: 6, minutes: 40 }
  : { repositories: 2, commands: 32, deliveries: 48, kills: 1, minutes: 4 };
const timeout = storm.minutes * 60_000;
const SENDERS = 8;

let cluster;
let replicas;
let pulls;
const tokens = {};

const deliver = ({ url }, delivery) => postWebhook(url, cluster.sandbox.app.webhookSecret, delivery);
const api = (index, login) => apiClient(replicas[index].url, tokens[login].token);
const recall = (index, login = "reader") => api(index, login).post("/recall", { repository: pulls[0].repo });
const recalled = async (index, login?) => (await recall(index, login)).body.facts.map(({ fact }) => fact);
const store = async (index) => (await api(index, "writer").post(`/repos/${pulls[0].repo}/facts`, TIMEOUT_FACT)).body;

async function openPull(name) {
  const writer = cluster.sandbox.as("writer");
  const repo = await cluster.sandbox.as("org-owner").createRepository("acme", name);
  await writer.push(repo, { files: { "src/http.ts": HTTP_FILE } });
  await writer.push(repo, { branch: "change", from: "main", files: { "src/other.ts": HTTP_FILE } });
  return { repo, number: await writer.openPull(repo, { head: "change" }) };
}

async function repliesOn({ repo, number }) {
  const writer = cluster.sandbox.as("writer");
  const comments = [await writer.listReviewComments(repo, number), await writer.listIssueComments(repo, number)];
  return comments.flat().flatMap(({ user, body }) => (user.type === "Bot" ? body : []));
}

describe.runIf(inject("postgresSocket"))("two replicas, started together on an empty database", () => {
  beforeAll(async () => {
    cluster = await startCluster({ fsync: "off" });
    pulls = [];
    for (let index = 0; index < storm.repositories; index++) pulls.push(await openPull(`shop-${index}`));
    replicas = await Promise.all(["first", "second"].map(cluster.startReplica));
    for (const login of ["org-owner", "writer", "reader", "two-orgs"]) tokens[login] = await cluster.tokenOf(login);
  }, timeout);
  afterAll(() => cluster?.close());

  test("what one has done holds on the very next request to the other", async () => {
    const [{ repo }] = pulls;
    const { memory } = await store(0);
    const changes = {
      policy: [api(0, "org-owner"), `/repos/${repo}/policy`],
      "opting out": [api(0, "reader"), "/user/settings"],
    };
    for (const [name, [client, path]] of Object.entries(changes)) {
      expect(await recalled(1), name).toEqual([TIMEOUT_FACT.fact]);
      await client.patch(path, { facts: false });
      expect(await recalled(1), name).toEqual([]);
      await client.patch(path, { facts: true });
    }

    expect(await recalled(1)).toEqual([TIMEOUT_FACT.fact]);
    await api(0, "writer").delete(`/memories/${memory.id}`);
    expect(await recalled(1)).toEqual([]);

    await store(0);
    const revoked = await cluster.tokenOf("reader");
    const ask = () => apiClient(replicas[1].url, revoked.token).post("/recall", { repository: repo });
    expect((await ask()).status).toBe(200);
    await api(0, "reader").delete(`/user/tokens/${revoked.id}`);
    expect((await ask()).status).toBe(401);

    // With the jobs held back, only the acknowledgement can have told the other replica.
    await cluster.rows("UPDATE pgboss.queue SET paused_on = now()");
    onTestFinished(() => cluster.rows("UPDATE pgboss.queue SET paused_on = NULL"));
    const acknowledge = async (work) => {
      for (const delivery of await cluster.withheld(work)) expect(await deliver(replicas[0], delivery)).toBe(202);
    };
    const owner = cluster.sandbox.as("org-owner");
    expect(await recalled(1, "two-orgs")).toEqual([TIMEOUT_FACT.fact]);
    await acknowledge(() => owner.request("DELETE", "/orgs/acme/memberships/two-orgs"));
    expect((await recall(1, "two-orgs")).status).toBe(404);
    expect(await recalled(1)).toEqual([TIMEOUT_FACT.fact]);
    await acknowledge(() => owner.push(repo, { files: { "src/http.ts": HTTP_FILE.replace("5", "30") } }));
    expect(await recalled(1)).toEqual([]);
  });

  test("a question that one asks over MCP may be answered to the other", async () => {
    await api(0, "writer").patch("/user/settings", { requireApproval: true });
    onTestFinished(() => api(0, "writer").patch("/user/settings", { requireApproval: false }));
    const client = new Client(
      { name: "test", version: "1" },
      { capabilities: { elicitation: {} }, supportedProtocolVersions: ["2025-11-25"] },
    );
    client.setRequestHandler("elicitation/create", async () => ({ action: "accept" }));
    const transport = new StreamableHTTPClientTransport(new URL("/mcp", replicas[0].url), {
      requestInit: { headers: { authorization: `Bearer ${tokens.writer.token}` } },
      fetch: (url, init) => fetch(`${init.body}`.includes('"accept"') ? `${replicas[1].url}/mcp` : url, init),
    });
    await client.connect(transport);
    onTestFinished(() => client.close());
    const request = { scope: "repository", repository: pulls[1].repo, ...TIMEOUT_FACT };
    const { content } = await client.callTool({ name: "store_memory", arguments: request });
    // A suggestion's text would go on to say where to approve it.
    expect(content[0].text).toMatch(/^Stored the fact \w+\.(?!.*suggested)/s);
  });

  test("deliveries add up across replicas, whether a timer or a normal stop stores them", async () => {
    const { repo } = await openPull("counted");
    const { memory } = (await api(0, "writer").post(`/repos/${repo}/facts`, TIMEOUT_FACT)).body;
    const leaving = await cluster.startReplica("leaving");
    for (const { url } of [...replicas, leaving, leaving])
      await apiClient(url, tokens.reader.token).post("/recall", { repository: repo });
    await leaving.stop();
    const usage = async () => (await api(0, "writer").get(`/memories/${memory.id}`)).body.usage;
    expect((await usage()).deliveries).toBeGreaterThanOrEqual(2);
    await eventually(async () => expect((await usage()).deliveries).toBe(4));
    await api(0, "writer").delete(`/memories/${memory.id}`);
  });

  test("through kill -9 and a crash of PostgreSQL, each command yields one fact and one reply", {
    timeout,
  }, async () => {
    const random = randomNumbers(SEED);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const writer = cluster.sandbox.as("writer");
    const rules = Array.from({ length: storm.commands }, (_, index) => `Rule ${index + 1000} holds`);
    const originals = await cluster.withheld(async () => {
      for (const rule of rules) {
        const [{ repo, number }, body] = [pick(pulls), `/ibid remember ${rule}`];
        if (random() < 0.75) await writer.issueComment(repo, number, body);
        else await writer.reviewComment(repo, number, { body, path: "src/other.ts", line: 3 });
      }
    });
    const commands = originals.filter(({ event }) => event.endsWith("_comment"));
    const copies = Array.from({ length: storm.deliveries - commands.length }, () =>
      random() < 0.5 ? pick(commands) : { ...pick(commands), id: randomUUID() },
    );
    const deliveries = shuffled([...commands, ...copies], random);

    const deadline = Date.now() + timeout;
    const answers = {};
    let turn = 0;
    /** As after a redelivery, it comes again until it is acknowledged, and then never. */
    async function send(delivery) {
      while (Date.now() < deadline) {
        const status = await deliver(replicas[turn++ % 2], delivery).catch(() => "none");
        answers[status] = (answers[status] ?? 0) + 1;
        if (status === 202) return;
        await delay(100);
      }
    }

    async function kill(index) {
      const { name, stop, child } = replicas[index];
      expect(child.exitCode).toBeNull();
      await stop("SIGKILL");
      // Half come back without their git cache.
      replicas[index] = await cluster.startReplica(random() < 0.5 ? name : randomUUID());
    }
    async function crashPostgres() {
      await cluster.postgres.stop();
      try {
        for (const index of [0, 1]) {
          const { body, headers } = await recall(index);
          expect(body).toMatchObject({ status: 503, code: "database_unavailable" });
          expect(headers.get("retry-after")).toBe("5");
          expect((await fetch(`${replicas[index].url}/readyz`)).status).toBe(503);
          expect(await deliver(replicas[index], commands[0])).toBe(503);
        }
      } finally {
        await cluster.postgres.start();
      }
    }
    const kills = Array.from({ length: storm.kills }, () => kill.bind(null, pick([0, 1])));
    const faults = shuffled([...kills, crashPostgres], random);

    // A fault should find replies on their way, which GitHub takes though their sender is gone.
    cluster.sandbox.faults.set({ kind: "slow", match: /POST .*\/comments(\/\d+\/replies)?$/, delayMs: 100 });
    const replying = () => cluster.rows(`SELECT FROM "Command" WHERE "replyAttempted" AND "replyId" IS NULL`);
    const waiting = { timeout, interval: 50 };
    const waveSize = Math.ceil(deliveries.length / faults.length);
    for (const fault of faults) {
      const wave = deliveries.splice(0, waveSize);
      const late = wave.splice(Math.floor(wave.length * (0.3 + 0.4 * random())));
      const sendAll = (list) =>
        Array.from({ length: SENDERS }, async () => {
          while (list.length > 0) await send(list.shift());
        });
      await Promise.all(sendAll(wave));
      const isRipe = async () => (await replying()).length > 0 || (await cluster.unfinishedJobs()).length === 0;
      await vi.waitUntil(isRipe, waiting);
      await Promise.all([...sendAll(late), fault()]);
    }
    await vi.waitFor(async () => expect(await cluster.unfinishedJobs()).toEqual([]), { timeout, interval: 500 });

    const facts = await cluster.rows(`SELECT id, text FROM "Memory" WHERE text LIKE 'Rule %' ORDER BY text`);
    const replies = (await Promise.all(pulls.map(repliesOn))).flat();
    if (process.env.LONG_FAULTS) {
      const [retried] = await cluster.rows("SELECT count(*)::int AS jobs FROM pgboss.job WHERE retry_count > 0");
      console.log({ seed: SEED, ...storm, answers, retried, facts: facts.length, replies: replies.length });
    }
    expect(facts.map(({ text }) => text)).toEqual(rules);
    expect(replies.map((body) => /^Remembered as \[(.+?)\]/.exec(body)?.[1]).sort()).toEqual(
      facts.map(({ id }) => id).sort(),
    );
    expect(answers[202]).toBe(storm.deliveries);
    expect(answers).not.toHaveProperty("500");
    expect(await cluster.rows(`SELECT id FROM "Delivery" WHERE state <> 'handled'`)).toEqual([]);
    expect(cluster.logs()).not.toMatch(/Rule \d+ holds/);
    for (const index of [0, 1]) await eventually(async () => expect((await recall(index)).status).toBe(200));
  });
});
