import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { benchServer } from "../bench/bench-server.ts";
import { FACTS, FILES, LIMIT, PROMPT } from "../support/shop.ts";
import { clients } from "./clients.ts";
import { keepHookInputs } from "./keep-hook-inputs.ts";
import { workstation } from "./workstation.ts";

const STORED = "Outgoing mail gets 7 RETRIES";

let server;
let api;
let token;
let repositories = 0;
beforeAll(async () => {
  server = await benchServer(FILES);
  [api, token] = [await server.apiOf("writer"), await server.tokenOf("writer")];
});
afterAll(() => server?.close());

/** A new repository with the facts, cloned on a new machine, after `ibid init` with these options. */
async function setUp(name, options = ["--client", name]) {
  const repo = await server.addRepository(`shop-${++repositories}`);
  const ids = {};
  for (const [moment, fact] of Object.entries(FACTS)) {
    const stored = await (await api("POST", `/repos/${repo}/facts`, fact)).json();
    ids[moment] = stored.memory.id;
  }
  const machine = await workstation(name, server.cloneUrl(repo));
  await machine.ibid("init", ...options);
  const { findTools, mcp = (tool, input) => ({ tool, input }) } = machine.client;
  const signIn = () => machine.signIn({ url: server.url, token, history: true });
  return { ...machine, ids, mcp, signIn, findTools: findTools ? [findTools] : [] };
}

const count = (request = "", text) => request.split(text).length - 1;
/** The index of the first request that has the fact, and how often the last request has it. */
const arrival = (requests, { fact }) => [
  requests.findIndex((sent) => sent.includes(fact)),
  count(requests.at(-1), fact),
];
const BROKEN = "Your change contradicts";

/** One session through every moment. */
async function expectEveryMoment(name, scene, options?) {
  const { client, root, ids, mcp, findTools, ...machine } = await setUp(name, options);
  if (scene === "beside other clients") await machine.ibid("init", "--user", "--client", name);
  machine.signIn();
  const upload = join(root, "media/upload.js");
  const correction = { id: ids.edit, answer: "wrong", fact: "UPLOAD_LIMIT is 2048 kilobytes" };
  const requests = await machine.session(
    PROMPT,
    [
      client.read(join(root, "geo/zones.js")),
      client.shell("sh migrate.sh"),
      client.read(upload),
      client.edit(upload, LIMIT, LIMIT.replace("512", "2048")),
      { text: "I raised the limit." },
      ...findTools,
      mcp("recheck_memory", correction),
      { text: "I corrected the fact." },
    ],
    { staysOpen: true },
  );
  keepHookInputs(name, scene, machine.hookInputs(), root);

  const { start, prompt, read, failure } = FACTS;
  const arrivals = Object.entries({ start, prompt, read, failure }).map(([at, fact]) => [at, arrival(requests, fact)]);
  expect.soft(Object.fromEntries(arrivals)).toEqual({ start: [0, 1], prompt: [0, 1], read: [1, 1], failure: [2, 1] });
  expect.soft([count(requests[3], BROKEN), count(requests[4], BROKEN)], "the edit").toEqual([0, 1]);
  expect.soft(requests.length, "sent back once").toBe(7 + findTools.length);
  expect.soft(await machine.ibid("recall", "UPLOAD_LIMIT")).toContain(correction.fact);
  const turns = await machine.ibid("history", "sql", "SELECT user_message FROM turns WHERE user_message <> ''");
  expect.soft(turns).toBe(`${JSON.stringify({ user_message: client.asReceived?.(PROMPT) ?? PROMPT })}\n`);
  expect.soft(await machine.ibid("doctor")).toMatch(new RegExp(`${name} .*last ran`));
}

describe.each(Object.keys(clients))("%s", (name) => {
  test("each moment's fact arrives once, and history holds the person's words", () =>
    expectEveryMoment(name, "session"));

  test("the same holds beside other clients' settings and the person's own", () => {
    const everyClient = [...Object.keys(clients), "vscode", "cursor"].flatMap((other) => ["--client", other]);
    return expectEveryMoment(name, "beside other clients", everyClient);
  });

  test("the person's own settings alone serve a subfolder, and store and recall", async () => {
    const { mcp, findTools, root, ...machine } = await setUp(name, ["--user", "--client", name]);
    machine.signIn();
    await expectStoreAndRecall(machine, findTools, mcp, { cwd: join(root, "geo") });
  });

  test("in CI, the variables give memory, though the MCP server is slow to start", async () => {
    const { mcp, findTools, ...machine } = await setUp(name);
    machine.replaceIbid((script) => script.replace("\n", '\n[ "$1" = mcp ] && sleep 3\n'));
    await expectStoreAndRecall(machine, findTools, mcp, { variables: { ...inCi(), IBID_ENABLE_MEMORY: "1" } });
  });

  test("in CI, memory is off unless it is enabled", async () => {
    const { mcp, findTools, ...machine } = await setUp(name);
    const replies = [...findTools, mcp("read_memories", { query: "mercator" })];
    const last = (await machine.session(PROMPT, replies, { variables: inCi() })).at(-1);
    expect(last).toContain("Memory is off where CI is set");
    for (const { fact } of Object.values(FACTS)) expect(last).not.toContain(fact);
  });

  test("a teammate without ibid is not blocked", async () => {
    const { client, root, ...machine } = await setUp(name);
    machine.removeIbid();
    const requests = await machine.session(PROMPT, [client.read(join(root, "geo/zones.js"))]);
    expect(requests.map((request) => request.includes("mercator"))).toEqual([false, true]);
  });

  test.runIf(clients[name].delegate)("a sub-agent starts afresh, and its task is not history", async () => {
    const { client, root, ...machine } = await setUp(name);
    machine.signIn();
    const isParent = (request) => request.includes(PROMPT);
    const parent = [client.delegate("Look around"), client.awaitDelegate];
    const child = [client.read(join(root, "geo/zones.js"))];
    const requests = await machine.session(PROMPT, (request) => (isParent(request) ? parent : child).shift());
    keepHookInputs(name, "sub-agent", machine.hookInputs(), root);
    const ofChild = requests.filter((request) => !isParent(request));
    expect.soft([arrival(ofChild, FACTS.start), arrival(ofChild, FACTS.read)]).toEqual([
      [0, 1],
      [1, 1],
    ]);
    expect.soft(await machine.ibid("history", "sql", "SELECT user_message FROM turns")).not.toContain("Look around");
  });
});

/** As on GitHub Actions, where Gemini CLI passes on the fewest variables. */
const inCi = () => ({ CI: "true", GITHUB_SHA: "0".repeat(40), IBID_URL: server.url, IBID_TOKEN: token });

async function expectStoreAndRecall(machine, findTools, mcp, options) {
  const requests = await machine.session(
    PROMPT,
    [
      ...findTools,
      mcp("store_memory", { scope: "repository", fact: STORED, citations: ["mail/queue.js:1"] }),
      mcp("read_memories", { query: "outgoing mail" }),
    ],
    options,
  );
  expect.soft(arrival(requests, FACTS.start)).toEqual([0, 1]);
  expect(count(requests.at(-1), STORED) - count(requests.at(-2), STORED), "recalled").toBe(1);
}
