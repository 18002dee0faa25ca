import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { createLog } from "../../lib/base/log.ts";
import { addRequests } from "../../lib/db/request-counts.ts";
import { createRateLimit } from "../../lib/server/api/rate-limit.ts";
import { consoleInto } from "../../lib/server/observe/console.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const metricsToken = crypto.randomUUID();
const stack = useStack({ variables: { IBID_METRICS_TOKEN: metricsToken } });
const get = (path, headers = {}) => fetch(stack.url + path, { headers });
const logged = () => stack.logLines.map((line) => JSON.parse(line));

test("every line of a request carries its id, and none a token, a query or a memory's text", async () => {
  const repo = await stack.repository();
  const { token } = (await stack.api("writer").post("/user/tokens", { name: "logs" })).body;
  await stack.store(repo, TIMEOUT_FACT);
  await stack.list(repo, "q=timeout+is+5");
  await get(`/api/v1/${token}?token=${token}`, { authorization: `Bearer ${token}`, "x-request-id": token });

  await stack.settled();
  stack.sandbox.faults.set({ kind: "failing", match: /permission/ });
  const headers = { authorization: `Bearer ${token}`, "x-request-id": "from-the-proxy" };
  stack.advanceDays(1);
  const failed = await get(`/api/v1/repos/${repo}/facts`, headers);
  expect([failed.status, failed.headers.get("x-request-id")]).toEqual([503, "from-the-proxy"]);
  expect((await get("/healthz")).headers.get("x-request-id")).toMatch(/^[\da-f-]{36}$/);
  expect(logged().filter(({ requestId }) => requestId === "from-the-proxy")).toMatchObject([
    { msg: "a request failed", error: { code: "github_unavailable" } },
    { method: "GET", route: "/api/v1/repos/:owner/:name/facts", status: 503 },
  ]);
  expect(stack.logLines.join()).not.toMatch(new RegExp(`${token}|timeout.is|gh[supr]_`));
});

test("what the pages print about an error is logged without its message", () => {
  const lines = [];
  const printed = consoleInto(createLog("info", { write: (line) => lines.push(line) }));
  printed.error(" ⨯", new Error(`Invalid query:\n  text: "${TIMEOUT_FACT.fact}"`));
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ msg: "a page failed", error: { name: "Error" } }]);
  expect(lines.join()).not.toContain(TIMEOUT_FACT.fact);
});

test("metrics are for their own token, and name no account or repository", async () => {
  const { token } = (await stack.api("enterprise-owner").post("/user/tokens", { name: "operator" })).body;
  for (const headers of [{}, { authorization: "Bearer wrong" }, { authorization: `Bearer ${token}` }])
    expect((await get("/metrics", headers)).status).toBe(401);
  const { db, queue } = stack.context;
  await db.$transaction((tx) => queue.add(tx, "sweep", "later", {}, { startAfter: 3600 }));
  const text = await (await get("/metrics", { authorization: `Bearer ${metricsToken}` })).text();
  expect(text).toContain('ibid_http_request_duration_seconds_count{method="GET",route="/metrics",status="401"} 3');
  expect(text).toContain('ibid_jobs{queue="sweep",state="waiting"} 1');
  expect(text).toMatch(/^ibid_database_up 1$/m);
  expect(text).not.toMatch(/acme|project-|writer/);
});

test("a token's limit counts its requests to all servers", async () => {
  const reports = [];
  const share = (...count) => reports[reports.push(addRequests(stack.context.db, ...count)) - 1];
  let now = new Date("2030-01-01T00:00:10Z");
  const servers = [1, 2].map(() => createRateLimit(200, { now: () => now }, share));
  let admitted = 0;
  await expect(async () => {
    for (; ; await reports.at(-1), admitted++) servers[admitted % 2]("busy");
  }).rejects.toMatchObject({ code: "rate_limited", retryAfterSeconds: 50 });
  expect(admitted).toBeGreaterThanOrEqual(200);
  expect(admitted).toBeLessThanOrEqual(204);
  expect(() => servers[0]("another")).not.toThrow();
  now = new Date("2030-01-01T00:01:00Z");
  for (const count of servers) expect(() => count("busy")).not.toThrow();
});

test("a server that is told to stop takes no new request, and answers the one under way", async () => {
  const { token } = (await stack.api("solo").post("/user/tokens", { name: "last" })).body;
  const headers = { authorization: `Bearer ${token}`, expect: "100-continue" };
  const underWay = request(`${stack.url}/api/v1/user/preferences`, { method: "POST", headers });
  await once(underWay, "continue");
  const closed = stack.stopServer();
  await expect.poll(() => get("/readyz").then(Boolean, () => false), { timeout: 30_000 }).toBe(false);
  underWay.end(JSON.stringify({ fact: "Explain a change first", citations: 'User input: "explain first"' }));
  const [response] = await once(underWay, "response");
  expect(response.resume().statusCode).toBe(201);
  await closed;
});
