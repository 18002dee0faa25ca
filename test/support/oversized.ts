import { randomUUID } from "node:crypto";
import { Agent, request } from "node:http";
import { systemClock } from "../../lib/base/clock.ts";
import { createKeyring } from "../../lib/base/keyring.ts";
import { limits } from "../../lib/domain/limits.ts";
import { sessionCookie } from "./session.ts";

// Each limit, exceeded tenfold, by each way in. The test asserts the refusals, and the benchmark times them.

const MB = 2 ** 20;
const x = (count) => "x".repeat(count);
const FACT = { fact: "The API timeout is 5 seconds", citations: ["http.ts:1"] };

/** Covers buffers, stacks and the heap alike. Beside the server itself it leaves no room for a body of 500 MB. */
export const MEMORY_CAP_MB = 640;
export const underMemoryCap = ["prlimit", `--data=${MEMORY_CAP_MB * MB}`];

/** A body that is a number stands for so many bytes, which go on being sent after the answer, while the server takes them. */
function send(url, { method = "POST", headers = {}, body = undefined, chunked = false, agent = false }) {
  const isBulk = typeof body === "number";
  const start = performance.now();
  const length = isBulk && !chunked ? { "content-length": body } : {};
  // Each has a connection of its own, since the server may close an idle one while a large body is being built.
  const outgoing = request(url, { method, headers: { ...headers, ...length, connection: "keep-alive" }, agent });
  const answered = new Promise((resolve, reject) => {
    outgoing.on("error", reject).on("response", (incoming) => {
      const answer = (chunks) =>
        resolve({ status: incoming.statusCode, text: Buffer.concat(chunks).toString(), ms: performance.now() - start });
      incoming.toArray().then(answer, reject);
    });
  });
  if (!isBulk) {
    outgoing.end(body);
    return answered;
  }
  const chunk = Buffer.alloc(MB, "x");
  let left = body / MB;
  const pump = () => {
    while (left > 0 && !outgoing.destroyed) {
      left--;
      if (!outgoing.write(chunk)) return;
    }
    outgoing.end();
  };
  outgoing.on("drain", pump);
  pump();
  const over = new Promise((resolve) => outgoing.on("close", resolve).on("finish", resolve));
  return answered.then(async (answer) => {
    outgoing.setTimeout(200, () => outgoing.destroy());
    await over;
    outgoing.destroy();
    return answer;
  });
}

/** Starts the server under the cap, and stores what the cases need. */
export async function startWithLimitsInReach(served, wrapper = underMemoryCap) {
  await served.withDatabase(served.issueTokens);
  await served.start(wrapper);
  const small = { "http.ts": "export const API_TIMEOUT = 5;\n" };
  const big = `${x(1023)}\n`.repeat((10 * limits.citedFileBytes) / 1024);
  const [repo, full] = [await served.repository({ ...small, "big.txt": big }), await served.repository(small)];
  for (const { name } of [repo, full]) await served.api("writer").post(`/repos/${name}/facts`, FACT);
  const { body } = await served.api("solo").post("/user/preferences", { fact: "Be brief", citations: "Be brief" });
  await served.withDatabase(async (db) => {
    // The limit is held against this counter, so 100,000 rows would show no more.
    await db.repository.update({ where: { id: full.id }, data: { factCount: limits.factsPerRepository } });
    const row = await db.memory.findUnique({ where: { id: body.memory.id } });
    const copy = () => ({ ...row, id: randomUUID(), statementKey: randomUUID() });
    await db.memory.createMany({ data: Array.from({ length: limits.preferencesPerPerson - 1 }, copy) });
    const owned = { userId: row.authorId, billingType: row.billingType, billingId: row.billingId };
    const blank = { ...owned, repositoryId: 0, session: "", text: "", lines: 0, updatedAt: new Date() };
    const data = Array.from({ length: limits.notesPerPerson }, (_, n) => ({ ...blank, path: `/memories/${n}.md` }));
    await db.note.createMany({ data });
  });
  const keyring = createKeyring(served.settings.IBID_SECRET);
  const cookie = await served.withDatabase((db) =>
    sessionCookie({ db, clock: systemClock, keyring }, served.sandbox.users.writer),
  );
  return { served, repo: repo.name, full: full.name, cookie };
}

function call({ served }, path, body, { login = "writer", ...options } = {}) {
  const headers = {
    authorization: `Bearer ${served.tokens[login]}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return send(served.url + path, { headers, body: typeof body === "object" ? JSON.stringify(body) : body, ...options });
}

const tool = (context, name, args, options) =>
  call(context, "/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }, options);
const copilotPath = (repo) => `/agents/swe/internal/memory/v0/${repo}`;

function stores(limit, named, fields, target = "repo") {
  const body = { ...FACT, fact: "Something new", ...fields };
  return Object.entries({
    REST: (context) => call(context, `/api/v1/repos/${context[target]}/facts`, body),
    MCP: (context) => tool(context, "store_memory", { ...body, scope: "repository", repository: context[target] }),
    Copilot: (context) => call(context, copilotPath(context[target]), body, { method: "PUT" }),
  }).map(([way, attempt]) => ({ limit, way, named, attempt }));
}

function bodies(limit, named, bytes, ways) {
  return Object.entries(ways).flatMap(([way, attempt]) =>
    [false, true].map((chunked) => ({
      limit,
      way: chunked ? `${way}, chunked` : way,
      named,
      attempt: (context) => attempt(context, 10 * bytes, { chunked }),
    })),
  );
}

const cases = (limit, named, ways) => Object.entries(ways).map(([way, attempt]) => ({ limit, way, named, attempt }));
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const importFacts = (context, file, options) =>
  call(context, `/api/v1/imports?repository=${context.repo}`, file, options);
const upload = ({ served, repo, cookie }, body, options = {}) =>
  send(`${served.url}/import/upload?repository=${repo}`, { headers: { origin: served.url, cookie }, body, ...options });

const manyFacts = 10 * limits.factsPerRepository;
const task = x(10 * limits.taskBytes);
const preference = { fact: "One more", citations: ["One more"] };
const snippet = { type: "file", path: "a.ts", snippet: x(10 * limits.snippetBytes) };
const note = (size) => ({ command: "create", path: "/memories/more.md", file_text: x(size) });
const solo = { login: "solo" };

/** `named` is what the refusal must say. */
export const oversized = [
  ...stores("text", /fact.* 1,000 characters/, { fact: x(10 * limits.textCharacters) }),
  ...stores("subject", /subject.* 80 characters/, { subject: x(10 * limits.subjectCharacters) }),
  ...stores("reason", /reason.* 2,000 characters/, { reason: x(10 * limits.reasonCharacters) }),
  ...stores("citations", /citations.* 20\b/, { citations: Array(10 * limits.citations).fill("http.ts:1") }),
  ...stores("snippet", /snippet.* 64 KB/, { citations: [snippet] }),
  ...stores("cited file", /big\.txt.* 5 MB/, { citations: ["big.txt:1"] }),
  ...stores("facts a repository", /100,000 facts/, {}, "full"),
  ...cases("task text", /query.* 16 KB/, {
    REST: (context) => call(context, "/api/v1/recall", { repository: context.repo, query: task }),
    MCP: (context) => tool(context, "read_memories", { repository: context.repo, query: task }),
  }),
  ...bodies("API body", /limit of 1 MB/, limits.apiBodyBytes, {
    REST: (context, body, options) => call(context, `/api/v1/repos/${context.repo}/facts`, body, options),
    MCP: (context, body, options) => call(context, "/mcp", body, options),
    Copilot: (context, body, options) => call(context, copilotPath(context.repo), body, { ...options, method: "PUT" }),
  }),
  ...bodies("webhook", /limit of 25 MB/, limits.webhookBytes, {
    GitHub: ({ served }, body, options) => send(`${served.url}/api/github/webhooks`, { body, ...options }),
  }),
  ...bodies("import", /limit of 50 MB/, limits.importBytes, { REST: importFacts, page: upload }),
  ...cases("lines of Markdown", /400,000 lines/, {
    "import of Markdown": (context) =>
      upload(
        context,
        lines(manyFacts, (n) => `- Use rule ${n}`),
      ),
  }),
  ...cases("facts a repository", /100,000 facts/, {
    "import of JSON": (context) =>
      importFacts(
        context,
        lines(manyFacts, (n) => `{"fact":"Rule ${n} holds"}`),
      ),
    "import of CSV": (context) =>
      importFacts(context, `Learning,Repository\n${lines(manyFacts, (n) => `"Rule ${n} holds",shop`)}`),
  }),
  ...cases("note", /limit of (?:256 KB|1 MB)/, {
    REST: (context) => call(context, "/api/v1/user/notes", note(10 * limits.noteBytes), solo),
    MCP: (context) => tool(context, "memory", note(10 * limits.noteBytes), solo),
  }),
  ...cases("notes a person", /500 notes/, {
    REST: (context) => call(context, "/api/v1/user/notes", note(1), solo),
    MCP: (context) => tool(context, "memory", note(1), solo),
  }),
  ...cases("preferences a person", /2,000 preferences/, {
    REST: (context) => call(context, "/api/v1/user/preferences", preference, solo),
    MCP: (context) => tool(context, "store_memory", { ...preference, scope: "user" }, solo),
    import: (context) => {
      const file = lines(10 * limits.preferencesPerPerson, (n) => `{"fact":"Habit ${n}"}`);
      return call(context, "/api/v1/imports?me", file, solo);
    },
  }),
];

/** Ten times a minute's requests with one token, eight at a time, by the three ways in turn. */
export async function flood(context, requestsPerMinute) {
  const reader = { login: "reader", agent: new Agent({ keepAlive: true }) };
  const ways = [
    () => call(context, "/api/v1/status", undefined, { ...reader, method: "GET" }),
    () => tool(context, "read_memories", { repository: context.repo }, reader),
    () => call(context, `${copilotPath(context.repo)}/enabled`, undefined, { ...reader, method: "GET" }),
  ];
  const answers = [];
  let sent = 0;
  const sender = async () => {
    while (sent < 10 * requestsPerMinute) {
      const way = sent++ % ways.length;
      answers.push({ way, ...(await ways[way]()) });
    }
  };
  await Promise.all(Array.from({ length: 8 }, sender));
  reader.agent.destroy();
  return answers;
}
