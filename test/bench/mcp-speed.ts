import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { benchServer } from "./bench-server.ts";
import { corpus } from "./corpus.ts";
import { median, target, timed } from "./report.ts";

const WARM_UP = 100;
const ROUNDS = 100;
const TURN = 20;

async function connect(transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return {
    close: () => client.close(),
    async call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}`);
      return result;
    },
  };
}

/** The MCP project's own memory server, over stdio, with the same facts. */
async function referenceServer(facts) {
  const folder = scratchFolder();
  const script = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-memory/dist/index.js");
  const env = { MEMORY_FILE_PATH: join(folder.path, "memory.jsonl") };
  const client = await connect(
    new StdioClientTransport({ command: process.execPath, args: [script], env, stderr: "ignore" }),
  );
  const entityOf = ({ text, path, range }) => ({
    name: `${path}:${range.start}`,
    entityType: "fact",
    observations: [text],
  });
  await client.call("create_entities", { entities: facts.map(entityOf) });
  return {
    // It searches for one substring, so it gets the task's rarest word.
    recall: (task) => client.call("search_nodes", { query: task.keyword }),
    store: (fact) => client.call("create_entities", { entities: [entityOf(fact)] }),
    close: () => client.close().then(folder.remove),
  };
}

/** Seeds an embedded database, and then serves it from a process of its own, over Streamable HTTP. */
async function ibidServer({ files, facts }) {
  const bench = await benchServer(files);
  await bench.seed(facts);
  const headers = { authorization: `Bearer ${await bench.tokenOf("writer")}` };
  await bench.context.db.account.updateMany({ data: { preferencesEnabled: true } });
  const server = startIbid(["serve"], await bench.handOver());
  const url = new URL("/mcp", /http\S+/.exec(await server.ready())[0]);
  const client = await connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
  const repository = "acme/bench";
  return {
    async recall({ query, paths }) {
      const { content } = await client.call("read_memories", { repository, query, paths });
      if (!content[0].text.includes("- [verified]")) throw new Error("A recall found no verified fact.");
    },
    store: ({ text, path, range }) =>
      client.call("store_memory", { scope: "repository", repository, fact: text, citations: `${path}:${range.start}` }),
    async close() {
      await client.close();
      await server.stop();
      await bench.close();
    },
  };
}

/** No task and no fact is used twice. The servers take turns, so that they run under the same load. */
async function measure(servers, { tasks, spareFacts }) {
  const times = servers.map(() => ({ cold: [], recall: [], store: [], afterStore: [], noTask: [] }));
  for (let from = 0; from < WARM_UP + ROUNDS; from += TURN) {
    for (const [index, server] of servers.entries()) {
      const time = async (name, call) => times[index][name].push(await timed(call));
      // The other server may still be collecting its garbage.
      await delay(300);
      if (from === 0) await time("cold", () => server.recall(tasks.at(-1)));
      for (let round = from; round < from + TURN; round++) {
        await time("store", () => server.store(spareFacts[round]));
        await time("afterStore", () => server.recall(tasks[2 * round]));
        await time("recall", () => server.recall(tasks[2 * round + 1]));
        await time("noTask", () => server.recall({ keyword: "nothing" }));
      }
    }
  }
  const warm = (list) => Number(median(list.slice(WARM_UP)).toFixed(1));
  return times.map(({ cold, recall, store, afterStore, noTask }) => ({
    "first recall ms": Math.round(cold[0]),
    "recall ms": warm(recall),
    "after a store ms": warm(afterStore),
    "with no task ms": warm(noTask),
    "store ms": warm(store),
  }));
}

async function measureAt(count, withReference) {
  const data = corpus(count, 2 * (WARM_UP + ROUNDS) + 1);
  const servers = [await ibidServer(data), ...(withReference ? [await referenceServer(data.facts)] : [])];
  try {
    return await measure(servers, data);
  } finally {
    for (const server of servers) await server.close();
  }
}

export async function mcpSpeed() {
  const [small, reference] = await measureAt(10_000, true);
  const [large] = await measureAt(100_000, false);
  console.table({ "Ibid, 10,000 facts": small, "server-memory, 10,000": reference, "Ibid, 100,000 facts": large });
  for (const [call, least] of Object.entries({ recall: 3, store: 2 })) {
    const speedup = reference[`${call} ms`] / small[`${call} ms`];
    target(`a ${call} is at least ${least} times as fast as server-memory's: ${speedup.toFixed(2)}`, speedup >= least);
  }
  const growth = large["recall ms"] / small["recall ms"];
  target(`recall takes at most four times as long with 100,000 facts: ${growth.toFixed(2)}`, growth <= 4);
}
