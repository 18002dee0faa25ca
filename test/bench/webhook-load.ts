import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { packagePath } from "../../lib/base/package-path.ts";
import { startCluster } from "../support/cluster.ts";
import { apiClient } from "../support/http.ts";
import { findPostgres } from "../support/programs.mjs";
import { corpus } from "./corpus.ts";
import { median, target } from "./report.ts";
import { FACT, webhookMix } from "./webhook-mix.ts";

const REPOSITORIES = 50;
const RECALLED_FACTS = 200;
const TASKS = 50;
const SENDERS = 32;
const ROUNDS = 6;
const ROUND_SECONDS = 2;
const DRAIN_SECONDS = 15;

const p99 = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length * 0.99)];
const residentMegabytes = (pid) => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024);

function startScript(name, env) {
  const child = fork(packagePath("test", "bench", name), { env, execArgv: [] });
  const ended = once(child, "exit").then(() => Promise.reject(new Error(`${name} ended early.`)));
  ended.catch(() => undefined);
  return { child, answer: async () => (await Promise.race([once(child, "message"), ended]))[0] };
}

/** Every repository gets a fact, so that its jobs have something to verify. One more repository is there to recall from. */
async function seed(cluster, url, repos) {
  const { files, facts, tasks } = corpus(RECALLED_FACTS + TASKS, TASKS);
  const owner = cluster.sandbox.as("org-owner");
  const repository = await owner.createRepository("acme", "recalled");
  await owner.push(repository, { files });
  const { token } = await cluster.tokenOf("writer");
  const stores = [
    ...repos.map((repo) => [repo, FACT]),
    ...facts.map(({ text, path, range }) => [repository, { fact: text, citations: `${path}:${range.start}` }]),
  ];
  for (const [repo, fact] of stores) {
    const { status, body } = await apiClient(url, token).post(`/repos/${repo}/facts`, fact);
    if (status >= 300) throw new Error(`A fact was refused: ${body.detail}`);
  }
  while ((await cluster.unfinishedJobs()).length > 0) await delay(200);
  return { token, requests: tasks.map(({ query, paths }) => ({ repository, query, paths })) };
}

/** The two take turns, so that they meet the same machine. The first round of each only warms it up. */
async function alternate(ibid, bareUrl, recall, round) {
  const rounds = { ibid: [], bare: [] };
  let peak = 0;
  for (let count = 0; count <= ROUNDS; count++) {
    // Ibid's backlog would otherwise take the processor from the baseline.
    ibid.child.kill("SIGSTOP");
    await delay(200);
    rounds.bare.push(await round({ url: bareUrl, senders: SENDERS }));
    ibid.child.kill("SIGCONT");
    await delay(200);
    rounds.ibid.push(await round({ url: ibid.url, senders: SENDERS, recall }));
    peak = Math.max(peak, residentMegabytes(ibid.child.pid));
  }
  const acknowledged = rounds.ibid.reduce((sum, { webhooks }) => sum + webhooks.length, 0);
  return { ibid: rounds.ibid.slice(1), bare: rounds.bare.slice(1), peak, acknowledged };
}

const rateOf = ({ webhooks, seconds }) => webhooks.length / seconds;

function rowOf(times, rate?) {
  const [middle, slow] = [median(times), p99(times)].map((ms) => Number(ms.toFixed(1)));
  return { ...(rate && { "a second": Math.round(rate) }), "median ms": middle, "p99 ms": slow };
}

async function measure(cluster, scripts) {
  const { repos, deliveries } = await webhookMix(cluster, REPOSITORIES);
  const ibid = await cluster.startReplica("server");
  const recall = await seed(cluster, ibid.url, repos);
  const env = { ...cluster.postgres.variables, WEBHOOK_SECRET: cluster.sandbox.app.webhookSecret };
  const [bare, sender] = ["bare-webhooks.mjs", "webhook-sender.mjs"].map((name) => startScript(name, env));
  scripts.push(bare, sender);
  const bareUrl = await bare.answer();
  const round = (order) => {
    sender.child.send({ seconds: ROUND_SECONDS, ...order });
    return sender.answer();
  };
  await round({ url: ibid.url, senders: 0, recall, deliveries });
  const idle = await round({ url: ibid.url, senders: 0, recall, seconds: 4 });
  const idleMegabytes = residentMegabytes(ibid.child.pid);

  const rounds = await alternate(ibid, bareUrl, recall, round);
  const count = async (state) =>
    (await cluster.rows(`SELECT count(*)::int FROM "Delivery" WHERE state = $1`, [state]))[0].count;
  const [handled, start] = [await count("handled"), performance.now()];
  const draining = await round({ url: ibid.url, senders: 0, recall, seconds: DRAIN_SECONDS });
  const workedOff = ((await count("handled")) - handled) / ((performance.now() - start) / 1000);
  const [{ stored }] = await cluster.rows(`
    SELECT count(*)::int AS stored FROM "Delivery" d JOIN pgboss.job j ON j.data->>'deliveryId' = d.id`);
  const [{ retried }] = await cluster.rows("SELECT count(*)::int AS retried FROM pgboss.job WHERE state = 'retry'");

  const all = (side, kind) => rounds[side].flatMap((one) => one[kind]);
  const webhooks = (side) => rowOf(all(side, "webhooks"), median(rounds[side].map(rateOf)));
  const kilobytes = deliveries.reduce((sum, { body }) => sum + body.length, 0) / deliveries.length / 1000;
  console.log(`${SENDERS} senders, ${REPOSITORIES} repositories, bodies of ${kilobytes.toFixed(0)} kB on average`);
  console.table({
    "webhooks, bare handler": webhooks("bare"),
    "webhooks, Ibid": webhooks("ibid"),
    "recall, idle": rowOf(idle.recalls),
    "recall, under that load": rowOf(all("ibid", "recalls")),
    "recall, while the backlog is worked off": rowOf(draining.recalls),
  });
  console.log(`The backlog is worked off at ${workedOff.toFixed(0)} deliveries a second; ${retried} jobs have failed.`);
  const peak = Math.max(rounds.peak, residentMegabytes(ibid.child.pid));
  console.log(`Resident memory: ${idleMegabytes} MB idle, at most ${peak} MB under load.`);
  const ratios = rounds.ibid.map((one, index) => rateOf(one) / rateOf(rounds.bare[index]));
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  target(`at least 0.4 of the bare handler's rate: ${median(ratios).toFixed(2)} (${range})`, median(ratios) >= 0.4);
  const slow = p99(all("ibid", "webhooks"));
  target(`p99 under 250 ms: ${slow.toFixed(0)} ms`, slow < 250);
  target(`each of ${rounds.acknowledged} acknowledged is stored with its job`, stored === rounds.acknowledged);
}

/** A real `ibid serve`, its workers running, against a bare handler, on one PostgreSQL with its default durability. */
export async function webhookLoad() {
  if (!findPostgres()) return console.log("Skipped: it needs PostgreSQL's server programs.");
  const cluster = await startCluster();
  const scripts = [];
  try {
    await measure(cluster, scripts);
  } finally {
    for (const { child } of scripts) child.kill();
    await cluster.close();
  }
}
