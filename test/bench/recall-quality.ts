import { readFileSync } from "node:fs";
import { join } from "node:path";
import { benchServer } from "./bench-server.ts";
import { promptQuality } from "./prompt-quality.ts";
import { target } from "./report.ts";

const TOP = 5;
const targets = { comment: 0.56, hunk: 0.4 };
/** The ranking's weights were not chosen on these. */
const heldOut = new Set(["cypress-io/cypress", "facebook/yoga", "mastodon/mastodon"]);

const readLines = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The share of a query's relevant rules that recall puts in the top five, over HTTP, beside plain BM25. */
export async function recallQuality(folder) {
  const [facts, queries] = ["facts.jsonl", "queries.jsonl"].map((name) => readLines(join(folder, name)));
  const results = [];
  const bench = await benchServer({ "README.md": "Rules\n" });
  try {
    const api = await bench.apiOf("writer");
    const post = async (path, body) => {
      const response = await api("POST", path, body);
      if (!response.ok) throw new Error(`POST ${path} answered ${response.status}: ${await response.text()}`);
      return response.json();
    };
    for (const repo of new Set(facts.map((fact) => fact.repo))) {
      const rules = facts.filter((fact) => fact.repo === repo);
      const repository = await bench.addRepository(repo.replace("/", "-"));
      const ruleOf = new Map();
      for (const { id, text } of rules) {
        const citations = [{ type: "text", text: "Agreed in review" }];
        const stored = await post(`/repos/${repository}/facts`, { fact: text, citations });
        ruleOf.set(stored.memory.id, id);
      }
      const baseline = plainBm25(rules);
      for (const { kind, text, path, relevant } of queries.filter((query) => query.repo === repo)) {
        const recalled = await post("/recall", { repository, query: text, paths: [path], limit: TOP });
        const shareIn = (ids) => relevant.filter((id) => ids.includes(id)).length / relevant.length;
        const ibid = shareIn(recalled.facts.map(({ id }) => ruleOf.get(id)));
        results.push({ repo, kind, ibid, bm25: shareIn(baseline(text)) });
      }
    }
  } finally {
    await bench.close();
  }
  report(results);
  promptQuality(facts, queries, heldOut);
}

function report(results) {
  const mean = (rows, method) => rows.reduce((sum, row) => sum + row[method], 0) / rows.length;
  for (const [kind, least] of Object.entries(targets)) {
    const rows = results.filter((row) => row.kind === kind);
    const parts = {
      all: rows,
      "tuned on": rows.filter(({ repo }) => !heldOut.has(repo)),
      "held out": rows.filter(({ repo }) => heldOut.has(repo)),
    };
    for (const [name, part] of Object.entries(parts)) {
      const [ibid, bm25] = ["ibid", "bm25"].map((method) => mean(part, method).toFixed(3));
      console.log(`${kind}s, ${name} (${part.length}): Ibid ${ibid}, plain BM25 ${bm25}`);
    }
    target(`at least ${least} of the rules behind a ${kind} are in the top ${TOP}`, mean(rows, "ibid") >= least);
  }
}

function plainBm25(rules) {
  const k1 = 1.2;
  const b = 0.75;
  const wordsOf = (text) => text.toLowerCase().match(/\w+/g) ?? [];
  const documents = rules.map(({ id, text }) => ({ id, words: wordsOf(text) }));
  const usualLength = documents.reduce((sum, { words }) => sum + words.length, 0) / documents.length;
  return (query) => {
    const scores = new Map(documents.map(({ id }) => [id, 0]));
    for (const word of new Set(wordsOf(query))) {
      const holders = documents.filter(({ words }) => words.includes(word));
      const rarity = Math.log(1 + (documents.length - holders.length + 0.5) / (holders.length + 0.5));
      for (const { id, words } of holders) {
        const count = words.filter((other) => other === word).length;
        const damping = k1 * (1 - b + (b * words.length) / usualLength);
        scores.set(id, scores.get(id) + (rarity * count * (k1 + 1)) / (count + damping));
      }
    }
    return [...scores.keys()].sort((x, y) => scores.get(y) - scores.get(x)).slice(0, TOP);
  };
}
