import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { connectToGitHub } from "../../lib/github/gateway.ts";

// The sandbox sends every rate-limit header at once, so these cases need a server that sends what each one names.

const privateKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
  type: "pkcs1",
  format: "pem",
});
const send = (response, status, headers = {}, body = {}) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
const ok = (response) => send(response, 200, {}, { id: 1, login: "someone" });

let [answer, requests, ahead, github] = [ok, [], 0, undefined];
const server = createServer((request, response) => {
  if (request.url.endsWith("/access_tokens"))
    return send(response, 201, {}, { token: "t", expires_at: new Date(Date.now() + 3_600_000), permissions: {} });
  requests.push(request.url);
  answer(response, request);
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close().closeAllConnections());
const url = `http://127.0.0.1:${server.address().port}`;

beforeEach(async () => {
  [answer, requests, ahead] = [ok, [], 0];
  const pace = { clock: { now: () => new Date(1e12 + ahead * 1000) }, writes: { perMinute: 2, perHour: 3 } };
  ({ github } = await connectToGitHub({ id: 1, privateKey, webhookSecret: "s" }, url, pace));
});

const repository = { installationId: 1n, owner: "o", name: "r" };
const read = (installationId = 1n) => github.person(installationId, "someone");
const write = (installationId = 1n) =>
  github.postComment({ ...repository, installationId }, { pullNumber: 1, reviewCommentId: null }, "Hello");
const waitOf = (call) =>
  call.then(
    () => 0,
    (error) => error.retryAfterSeconds ?? error.code,
  );
const spent = () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.ceil(Date.now() / 1000) + 900}` });

test.each([
  ["retry-after", 403, () => ({ ...spent(), "retry-after": "30" }), 30, 30],
  ["x-ratelimit-reset", 403, spent, 800, 901],
  ["a minute", 429, () => ({}), 60, 60],
])("an installation sends nothing until %s has passed, while others go on", async (_, status, headers, least, most) => {
  answer = (response) => send(response, status, headers());
  const seconds = await waitOf(read());
  expect(seconds >= least && seconds <= most).toBe(true);
  answer = ok;
  ahead = seconds - 5;
  expect([await waitOf(read()), await waitOf(write()), requests.length]).toEqual([5, 5, 1]);
  expect(await waitOf(read(2n))).toBe(0);
  ahead = seconds;
  expect(await waitOf(read())).toBe(0);
});

test("GraphQL's limit, which comes with a 200, holds up only GraphQL", async () => {
  answer = (response) => send(response, 200, { "retry-after": "45" }, { errors: [{ type: "RATE_LIMITED" }] });
  const owners = () => waitOf(github.enterpriseOwnerIds({ id: 1n, login: "o", installationId: 1n }));
  expect([await owners(), await owners(), requests.length]).toEqual([45, 45, 1]);
  answer = ok;
  expect(await waitOf(read())).toBe(0);
});

test("writes keep to their limits for a minute and for an hour", async () => {
  const waits = async (...calls) => {
    const all = [];
    for (const call of calls) all.push(await waitOf(call()));
    return all;
  };
  expect(await waits(write, write, write, read, () => write(2n))).toEqual([0, 0, 60, 0, 0]);
  ahead = 60;
  expect(await waits(write, write)).toEqual([0, 3540]);
  expect([requests.length, github.secondsUntilWrite(1n)]).toEqual([5, 3540]);
});

test("a read is tried three times, a page without those before it, and a write once", async () => {
  answer = (response) => send(response, 502);
  expect([await waitOf(read()), requests.length]).toEqual(["github_unavailable", 3]);
  expect([await waitOf(write()), requests.length]).toEqual(["github_unavailable", 4]);

  requests = [];
  answer = (response) => {
    if (requests.length === 2) return response.destroy();
    send(response, 200, requests.length === 1 ? { link: `<${url}/second>; rel="next"` } : {}, [
      { id: requests.length, owner: { id: 1 } },
    ]);
  };
  expect((await github.repositories(1n)).map(({ id }) => id)).toEqual([1n, 3n]);
  expect(requests.slice(1)).toEqual(["/second", "/second"]);
});

test("at most 100 requests are under way", async () => {
  await Promise.all([read(), read(2n)]);
  const open = [];
  answer = (response, request) => (request.url.endsWith("/other") ? ok(response) : open.push(response));
  const reads = Promise.all(Array.from({ length: 110 }, () => read()));
  await vi.waitFor(() => expect(open.length).toBeGreaterThanOrEqual(100), 30_000);
  await github.person(2n, "other");
  expect(open).toHaveLength(100);
  answer = ok;
  open.forEach(ok);
  expect(await reads).toHaveLength(110);
});

test("a cached response is revalidated by its ETag, for its own installation only", async () => {
  const etags = [];
  answer = (response, { headers }) => {
    etags.push(headers["if-none-match"]);
    if (headers["if-none-match"]) response.writeHead(304).end();
    else send(response, 200, { etag: '"one"' }, { id: 1, login: "someone" });
  };
  const person = { userId: 1n, login: "someone" };
  expect([await read(), await read(), await read(2n)]).toEqual([person, person, person]);
  await github.person(1n, "other");
  expect(etags).toEqual([undefined, '"one"', undefined, undefined]);
});

test("a cached list notices a new page after a full one that has not changed", async () => {
  const members = Array.from({ length: 300 }, (_, id) => ({ id }));
  answer = (response, { url, headers }) => {
    const page = Number(new URL(url, "http://github.invalid").searchParams.get("page"));
    const body = page ? members.slice((page - 1) * 100, page * 100) : { account: { login: "o" } };
    const etag = `"${page} ${body.length}"`;
    if (headers["if-none-match"] === etag) response.writeHead(304).end();
    else send(response, 200, { etag }, body);
  };
  expect(await github.memberIds(1n)).toHaveLength(300);
  members.push({ id: 300 });
  expect(await github.memberIds(1n)).toEqual(members.map(({ id }) => BigInt(id)));
});
