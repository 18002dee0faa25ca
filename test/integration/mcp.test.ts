import { Client, InMemoryTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { APPROVAL_TIMEOUT_MS } from "../../lib/mcp/approval.ts";
import { createMcpServer } from "../../lib/mcp/server.ts";
import { bindOperations } from "../../lib/operations/index.ts";
import { backendFor } from "../../lib/server/mcp/backend.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { eventually, TIMEOUT_FACT, useStack } from "../support/stack.ts";
import { callTool } from "../support/tool-text.ts";

const RATE_LIMIT = 200;
const stack = useStack({ variables: { IBID_RATE_LIMIT: `${RATE_LIMIT}` } });

let repository;
beforeEach(async () => {
  repository = await stack.repository();
});
afterEach(() => stack.resetPolicy());

const newToken = async (request = {}, login = "writer") =>
  (await stack.api(login).post("/user/tokens", { name: "Agent", scope: "admin", ...request })).body;
const requireApproval = () => stack.api("writer").patch("/user/settings", { requireApproval: true });
const timeoutFact = (more = {}) => ({ scope: "repository", repository, ...TIMEOUT_FACT, ...more });
const storedFacts = () => stack.context.db.memory.count({ where: { repository: { slug: repository } } });

/** With `person`, the client can ask. With `local`, it talks to the server that stdio serves. */
async function connect(version, { token = undefined, person = undefined, local = false } = {}) {
  token ??= (await newToken()).token;
  const client = new Client(
    { name: "test", version: "1" },
    {
      capabilities: person ? { elicitation: {} } : {},
      ...(version > "2026"
        ? { versionNegotiation: { mode: { pin: version } } }
        : { supportedProtocolVersions: [version] }),
    },
  );
  if (person) client.setRequestHandler("elicitation/create", ({ params }) => person(params.message));
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(
    local
      ? await localTransport(token)
      : new StreamableHTTPClientTransport(new URL("/mcp", stack.url), { requestInit }),
  );
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(version);
  async function call(name, args, options?) {
    const answer = await callTool(client, name, args, options);
    const route = `/memories/${answer.id}${args.ref ? `?ref=${args.ref}` : ""}`;
    return { ...answer, memory: answer.id && (await stack.api("writer").get(route)).body };
  }
  return { client, call };
}

async function localTransport(token) {
  const operations = bindOperations(stack.context);
  const backend = backendFor(operations, await operations.authenticate(token));
  const [near, far] = InMemoryTransport.createLinkedPair();
  serveStdio(() => createMcpServer(backend, { readOnly: false, local: true }), { transport: far });
  return near;
}

describe.each(["2025-03-26", "2025-11-25", "2026-07-28"])("a client of %s", (version) => {
  test("stores, reads, votes and forgets, in text and with short ids", async () => {
    const { client, call } = await connect(version);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "read_memories",
      "store_memory",
      "recheck_memory",
      "vote_memory",
      "forget_memory",
      "memory",
    ]);
    expect(client.getInstructions().slice(0, 512)).toMatch(/read_memories.*store_memory.*Never store secrets.*\.\n/);

    const { id, memory, text } = await call("store_memory", timeoutFact());
    expect([memory.fact, text]).toEqual([TIMEOUT_FACT.fact, `Stored the fact ${memory.id.slice(0, 8)}.`]);
    const read = await call("read_memories", { repository });
    expect(read.text).toEqual((await stack.api("writer").post("/recall", { repository })).body.text);
    expect(read.text).toContain(`${TIMEOUT_FACT.fact}\n  (cites: src/http.ts:3; id: ${id})`);
    const vote = { repository, fact: TIMEOUT_FACT.fact, direction: "upvote" };
    expect((await call("vote_memory", vote)).text).toBe("Recorded your upvote.");
    expect((await call("forget_memory", { id })).text).toBe("Deleted the memory.");
    expect((await call("read_memories", { repository })).text).toMatch(/^No memories apply/);
  });

  test("can only read with a read-only token, and nothing once that is revoked", async () => {
    const { id, token } = await newToken({ readOnly: true });
    const { client, call } = await connect(version, { token });
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["read_memories", "memory"]);
    expect(await call("store_memory", timeoutFact())).toMatchObject({ isError: true, code: "forbidden" });
    expect((await call("read_memories", { repository })).isError).toBeFalsy();
    await stack.api("writer").delete(`/user/tokens/${id}`);
    await expect(call("read_memories", { repository })).rejects.toThrow(/revoked/);
  });
});

describe.each([
  ["2025-06-18", "HTTP"],
  ["2026-07-28", "HTTP"],
  ["2025-06-18", "stdio"],
  ["2026-07-28", "stdio"],
])("approval by a client of %s over %s", (version, transport) => {
  const local = transport === "stdio";
  beforeEach(requireApproval);

  test("only what the person accepts is stored, and is active at once", async () => {
    const actions = ["decline", "cancel", "accept"];
    const person = vi.fn(async () => ({ action: actions.shift() }));
    const { call } = await connect(version, { person, local });
    const leaked = await call("store_memory", timeoutFact({ reason: fakeGitHubToken() }));
    expect([leaked.code, person.mock.calls]).toEqual(["secret_detected", []]);
    for (const _ of ["decline", "cancel"]) {
      expect((await call("store_memory", timeoutFact())).text).toContain("did not approve");
    }
    expect(await storedFacts()).toBe(0);
    expect((await call("store_memory", timeoutFact())).memory.state).toBe("active");
    expect(person).toHaveBeenLastCalledWith(expect.stringMatching(`${repository}.*\n\n${TIMEOUT_FACT.fact}`));
  });

  test("with a `memory` token nobody is asked, since its holder could answer", async () => {
    const person = vi.fn(async () => ({ action: "accept" }));
    const { call } = await connect(version, { ...(await newToken({ scope: "memory" })), person, local });
    const { memory, text } = await call("store_memory", timeoutFact());
    expect([memory.state, person.mock.calls]).toEqual(["suggested", []]);
    expect(text).toContain(`approved at ${memory.url}`);
  });

  test("where the client cannot ask, the memory is suggested and the text says where to approve it", async () => {
    const { memory, text } = await (await connect(version, { local })).call("store_memory", timeoutFact());
    expect(memory.state).toBe("suggested");
    expect(text).toContain(`approved at ${memory.url}`);
  });
});

test("a person's approval activates a preference and a branch's fact, but does not override the repository's rule", async () => {
  await requireApproval();
  await stack.policy("acme", { preferences: "enabled" });
  await stack.push(repository, { "src/new.ts": "export const RETRIES = 3;\n" }, { branch: "work", from: "main" });
  const { call } = await connect("2026-07-28", { person: async () => ({ action: "accept" }) });
  const preference = await call("store_memory", { scope: "user", fact: "Use tabs", citations: "User input: tabs" });
  expect(preference.memory).toMatchObject({ scope: "user", state: "active" });
  const onBranch = await call(
    "store_memory",
    timeoutFact({ fact: "RETRIES is 3", citations: "src/new.ts:1", ref: "work" }),
  );
  expect(onBranch.memory).toMatchObject({ state: "active", verification: "verified" });

  await stack.policy(repository, { requireApproval: true });
  const { memory, text } = await call("store_memory", timeoutFact());
  expect(memory.state).toBe("suggested");
  expect(text).toContain("requires approval by another writer");
});

describe("an older client's open question", () => {
  /** A store whose question is never answered. */
  async function leftWaiting(options?) {
    await requireApproval();
    const [token, timers] = [await newToken(), vi.spyOn(globalThis, "setTimeout")];
    onTestFinished(() => timers.mockRestore());
    const person = vi.fn(() => new Promise(() => {}));
    const stored = (await connect("2025-11-25", { ...token, person })).call("store_memory", timeoutFact(), options);
    await eventually(() => expect(person).toHaveBeenCalled());
    const [expire] = timers.mock.calls.find(([, delay]) => delay === APPROVAL_TIMEOUT_MS);
    return { token, stored, expire };
  }

  test("expires into a suggestion", async () => {
    const { stored, expire } = await leftWaiting();
    expire();
    expect((await stored).memory.state).toBe("suggested");
  });

  test("stores nothing if the token was revoked meanwhile", async () => {
    const { token, stored, expire } = await leftWaiting();
    await stack.api("writer").delete(`/user/tokens/${token.id}`);
    expire();
    expect([(await stored).code, await storedFacts()]).toEqual(["unauthenticated", 0]);
  });

  test("is answered only with its own token, and ends when its call is cancelled", async () => {
    await requireApproval();
    const [own, other, session] = [await newToken(), await newToken(), { "mcp-session-id": "one" }];
    const events = (await post(own, toolCall("store_memory", timeoutFact()), session)).body.getReader();
    const next = async () =>
      JSON.parse(
        Buffer.from((await events.read()).value)
          .toString()
          .split("data: ")[1],
      );
    await post(other, { id: (await next()).id, result: { action: "accept" } }, session);
    await post(own, { method: "notifications/cancelled", params: { requestId: 1 } }, session);
    expect((await next()).result.content[0].text).toContain("did not approve");
  });
});

test("refusals are tool errors with the API's code, and never repeat the value", async () => {
  const { call } = await connect("2025-11-25");
  const secret = fakeGitHubToken();
  for (const [args, code, words] of [
    [{ scope: undefined }, "invalid_request", "Which scope"],
    [{ scope: secret }, "invalid_request", "Which scope"],
    [{ repository: undefined }, "invalid_request", '"repository"'],
    [{ fact: `Sign in with ${secret}` }, "secret_detected", "The fact holds"],
    [{ fact: "x".repeat(1001) }, "too_large", "1,000 characters"],
    [{ fact: "I prefer short timeouts" }, "invalid_request", 'scope "user"'],
    [{ fact: "On my machine the timeout is 9" }, "invalid_request", 'scope "user"'],
    [{ scope: "user" }, "invalid_request", 'scope "repository"'],
    [{ scope: "user", citations: "package.json" }, "invalid_request", 'scope "repository"'],
    [{ scope: "user", citations: "User input: so" }, "policy_blocked", "acme"],
  ]) {
    const refusal = await call("store_memory", timeoutFact(args));
    expect(refusal).toMatchObject({ isError: true, code, text: expect.stringContaining(words) });
    expect(JSON.stringify([refusal, stack.logLines])).not.toContain(secret);
  }
  expect(await storedFacts()).toBe(0);
});

test("a store names the memories that it may replace, and how", async () => {
  const { id } = await stack.store(repository, TIMEOUT_FACT);
  const { call } = await connect("2026-07-28");
  const [nine, short] = [timeoutFact({ fact: "The API timeout is 9 seconds" }), id.slice(0, 8)];
  expect((await call("store_memory", nine)).text).toMatch(
    new RegExp(`- ${short} \\(contradiction\\).*\n.*in replaces`),
  );
  expect((await call("store_memory", { ...nine, replaces: short })).memory.replaces).toEqual([id]);
});

test("a short id finds the one memory that the caller can see, and is refused if there are two", async () => {
  const { id } = await stack.store(repository, TIMEOUT_FACT);
  const short = id.slice(0, 8);
  const twin = async (digit, data = {}) => {
    const where = { id: (await stack.store(repository, { fact: `Rule ${digit}`, citations: "said so" })).id };
    await stack.context.db.memory.update({ where, data: { id: id.slice(0, -4) + digit.repeat(4), ...data } });
  };
  const someoneElse = await stack.context.db.user.findFirstOrThrow({ where: { login: { not: "writer" } } });
  await twin("0", { scope: "user", repositoryId: null, authorId: someoneElse.id });
  expect((await stack.get(short)).id).toBe(id);
  await twin("1");
  expect((await stack.api("writer").delete(`/memories/${short}`)).body.code).toBe("conflict");
  expect((await stack.api("solo").get(`/memories/${short}`)).body.code).toBe("not_found");
});

test("a fact with neither code nor the user's words behind it waits for approval", async () => {
  const { call } = await connect("2026-07-28");
  const stateOf = async (fact, citations) =>
    (await call("store_memory", timeoutFact({ fact, citations }))).memory.state;
  expect(await stateOf("The linter is not installed here", "observed when running it")).toBe("suggested");
  expect(await stateOf("Disk I/O goes through `my cache`", 'User input: "use the cache"')).toBe("active");
});

test("a list or a number may come as a string", async () => {
  await stack.store(repository, TIMEOUT_FACT);
  const { call } = await connect("2026-07-28");
  for (const paths of ["src/http.ts", '["src/http.ts"]'])
    expect((await call("read_memories", { repository, paths, limit: "1" })).facts).toEqual([TIMEOUT_FACT.fact]);
  expect((await call("read_memories", { repository, limit: "few" })).text).toContain('"limit" must be a whole number');
});

test("a vote by text finds the fact, or else the preference, whatever its globs", async () => {
  await stack.policy("acme", { preferences: "enabled" });
  const said = { fact: "Keep  functions\nshort", citations: "User input: so", paths: ["src/**"] };
  const preference = (await stack.api("writer").post("/user/preferences", said)).body.memory;
  const vote = (request, login = "writer") =>
    stack.api(login).post("/votes", { repository, fact: "Keep functions short", direction: "downvote", ...request });
  const downvoted = (memoryId) => stack.context.db.vote.count({ where: { memoryId, up: false } });

  const fact = await stack.store(repository, said);
  expect([(await vote()).status, await downvoted(fact.id), await downvoted(preference.id)]).toEqual([204, 1, 0]);
  await stack.api("writer").delete(`/memories/${fact.id}`);
  expect([(await vote()).status, await downvoted(preference.id)]).toEqual([204, 1]);
  expect((await vote({}, "repo-admin")).body.code).toBe("not_found");
  expect((await vote({ fact: "Keep functions" })).body.code).toBe("not_found");
  expect((await vote({ fact: undefined })).body.code).toBe("invalid_request");
});

test("forgetting someone else's fact only downvotes it", async () => {
  const { id } = await stack.store(repository, TIMEOUT_FACT);
  expect((await stack.api("repo-admin").post(`/memories/${id}/forget`)).body).toEqual({ outcome: "downvoted" });
  expect((await stack.get(id)).state).toBe("active");
});

const toolCall = (name, args = {}) => ({ id: 1, method: "tools/call", params: { name, arguments: args } });

function post({ token }, message, headers = {}) {
  const stamp = (one) => ({ jsonrpc: "2.0", ...one });
  return fetch(`${stack.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body:
      typeof message === "string"
        ? message
        : JSON.stringify(Array.isArray(message) ? message.map(stamp) : stamp(message)),
  });
}

test("/mcp keeps the API's limits, and refuses pages of other origins", async () => {
  const token = await newToken();
  const read = toolCall("read_memories");
  const status = async (...request) => (await post(...request)).status;
  expect((await post(token, read, { origin: stack.url })).headers.get("content-type")).toBe("application/json");
  expect(await status({ token: "" }, read)).toBe(401);
  expect(await status(token, read, { origin: "https://elsewhere.example" })).toBe(403);
  expect(await status(token, "{")).toBe(400);
  expect(await status(token, "null")).toBe(400);
  expect(await status(token, read, { "mcp-protocol-version": "1999-01-01" })).toBe(400);
  expect(await status(token, toolCall("read_memories", { query: "x".repeat(2 ** 20) }))).toBe(413);
  const batch = Array.from({ length: RATE_LIMIT + 1 }, (_, id) => ({ ...read, id }));
  expect(await status(token, batch)).toBe(429);
});

test("a client that tries OAuth is told to use a token", async () => {
  for (const path of ["/mcp", "/api/v1/status"]) {
    const response = await fetch(stack.url + path);
    expect([response.status, (await response.json()).detail]).toEqual([401, expect.stringMatching(/\/settings/)]);
  }
  for (const route of [
    "GET /.well-known/oauth-protected-resource/mcp",
    "GET /.well-known/oauth-authorization-server",
    "GET /.well-known/openid-configuration/mcp",
    "GET /mcp/.well-known/openid-configuration",
    "GET /authorize?client_id=1",
    "POST /register",
    "POST /token",
  ]) {
    const [method, path] = route.split(" ");
    const response = await fetch(stack.url + path, { method });
    const advice = expect.stringMatching(/no OAuth.*Bearer TOKEN/);
    expect([response.status, await response.json()], route).toMatchObject([
      404,
      { code: "not_found", detail: advice, error_description: advice },
    ]);
  }
});
