import { execFileSync } from "node:child_process";
import { chownSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { OPERATOR } from "../../lib/sandbox/server-variables.ts";
import { databaseVariables } from "../support/database.ts";
import { startModelServer } from "../support/model-server.ts";
import { freePort, issueCertificate, startOutboundProxy, startRelay, startReverseProxy } from "../support/network.ts";
import { startPostgresServer } from "../support/postgres-server.ts";
import { startIbid } from "../support/process.ts";
import { findPostgres } from "../support/programs.mjs";
import { scratchFolder } from "../support/scratch.ts";
import { prepareServed } from "../support/served.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT } from "../support/stack.ts";

const folder = scratchFolder();
let certificate;
beforeAll(() => {
  certificate = issueCertificate(folder.path, ["github.test", "ibid.test", "localhost"]);
});
afterAll(folder.remove);

describe("behind an outbound proxy, with a private certificate authority", () => {
  let served;
  let github;
  let front;
  let model;
  let proxy;
  let repo;
  beforeAll(async () => {
    served = await prepareServed(await databaseVariables({ migrated: true }));
    model = await startModelServer();
    github = await startReverseProxy(certificate, () => served.sandbox.url);
    front = await startReverseProxy(certificate, () => served.url);
    proxy = await startOutboundProxy({
      "github.test:443": github.port,
      "ibid.test:443": front.port,
      "model.test:80": new URL(model.url).port,
    });
    Object.assign(served.settings, {
      GITHUB_URL: "https://github.test",
      GITHUB_API_URL: "https://github.test/api/v3",
      HTTP_PROXY: proxy.url,
      NODE_EXTRA_CA_CERTS: certificate.authority,
    });
    await served.withDatabase(served.issueTokens);
    repo = (await served.repository({ "src/http.ts": HTTP_FILE })).name;
    await served.start();
  });
  afterEach(() => expect(served.log).not.toContain(proxy.password.slice(0, -1)));
  afterAll(async () => {
    await served.close();
    for (const server of [github, front, model, proxy]) await server.close();
  });

  /** Plays the browser, which reaches both without the proxy. Returns the cookies that the server set last. */
  async function signIn() {
    const auth = `${served.url}/api/auth`;
    const cookies = (response) => response.headers.getSetCookie().map((line) => line.split(";")[0]);
    const post = (url, form, headers = {}) =>
      fetch(url, { method: "POST", body: new URLSearchParams(form), headers, redirect: "manual" });
    const csrf = await fetch(`${auth}/csrf`);
    const form = { ...(await csrf.json()), json: "true" };
    const begun = await post(`${auth}/signin/github`, form, { cookie: cookies(csrf).join("; ") });
    const authorize = (await begun.json()).url.replace("https://github.test", served.sandbox.url);
    const callback = new URL((await post(authorize, { login: "writer" })).headers.get("location"));
    // The sandbox does not know the name that it has here.
    callback.searchParams.set("iss", "https://github.test/login/oauth");
    return cookies(
      await fetch(callback, { headers: { cookie: cookies(begun).join("; ") }, redirect: "manual" }),
    ).join();
  }

  async function ibid(args, variables) {
    const connection = { IBID_URL: "https://ibid.test", IBID_TOKEN: served.tokens.writer, IBID_REPOSITORY: repo };
    const settings = { ...connection, IBID_HOME: join(folder.path, "home"), IBID_HOOK_TIMEOUT_SECONDS: "60" };
    const { child, ended } = startIbid(args, { ...settings, ...variables }, folder.path);
    child.stdin.end();
    const { stdout, stderr } = await ended;
    expect(stdout + stderr).not.toContain(proxy.password.slice(0, -1));
    return stdout + stderr;
  }

  test("the server calls GitHub's API and fetches through it", async () => {
    const { body } = await served.api("writer").post(`/repos/${repo}/facts`, TIMEOUT_FACT);
    expect(body, served.log).toMatchObject({ memory: { verification: "verified" } });
    expect(github.paths).toContain(`/${repo}.git/git-upload-pack`);
  });

  test("sign-in goes through it", async () => {
    expect(await signIn(), served.log).toContain("next-auth.session-token=");
    expect(github.paths).toContain("/login/oauth/access_token");
  });

  test("the model's requests go through it, except to loopback", async () => {
    const choose = async (baseUrl) =>
      (await served.api(OPERATOR).put("/admin/model", { ...model.choice(), baseUrl })).body;
    expect(await choose("http://model.test/v1")).toMatchObject({ choice: { model: "small" } });
    expect((await choose("https://other.test/v1")).detail).toContain("the proxy answered 403");
    expect(await choose(model.url)).toMatchObject({ choice: { baseUrl: model.url } });
    model.fail(307, "", { location: "http://elsewhere.test/v1/models" });
    expect((await choose("http://model.test/v1")).detail).toContain("redirects");
    expect(proxy.asked.join()).not.toMatch(/127|elsewhere/);
  });

  test("commands, hooks and the doctor go through it, and name what stops them", async () => {
    execFileSync("git", ["init", "--quiet", folder.path]);
    mkdirSync(join(folder.path, "src"));
    writeFileSync(join(folder.path, "src/http.ts"), HTTP_FILE);
    const trusting = { NODE_EXTRA_CA_CERTS: certificate.authority };
    const working = { ...trusting, https_proxy: proxy.url.replace("http://", "") };
    const closed = { HTTPS_PROXY: `http://127.0.0.1:${await freePort()}` };
    for (const [args, variables, expected] of [
      [["export", "--repo", repo], working, TIMEOUT_FACT.fact],
      [["context"], working, TIMEOUT_FACT.fact],
      [["doctor"], working, "https://ibid.test is ready"],
      [["context"], { ...closed, IBID_URL: served.url }, TIMEOUT_FACT.fact],
      [["list"], closed, "ECONNREFUSED at the proxy"],
      [["list"], { HTTPS_PROXY: proxy.url }, "set NODE_EXTRA_CA_CERTS"],
      [["list"], { HTTPS_PROXY: proxy.url.replace("ibid:", "other:") }, "the proxy answered 407"],
      [["list"], { HTTPS_PROXY: `${proxy.url}x` }, "HTTPS_PROXY must be a URL"],
    ]) {
      expect(await ibid(args, variables), args[0]).toContain(expected);
    }
  });

  async function restartWith(variables) {
    await served.stop();
    Object.assign(served.settings, variables);
    served.log = "";
    await served.start();
  }

  test.runIf(process.platform === "linux")("the API and git go round it to a host of NO_PROXY", async () => {
    // Loopback, but under an address that is not exempt by itself.
    const relay = await startRelay("127.0.0.2", new URL(served.sandbox.url).port);
    onTestFinished(relay.close);
    const direct = `http://127.0.0.2:${relay.port}`;
    const { settings } = served;
    const before = { ...settings, NO_PROXY: "" };
    onTestFinished(() => void Object.assign(settings, before));
    await restartWith({
      GITHUB_URL: direct,
      GITHUB_API_URL: `${direct}/api/v3`,
      NO_PROXY: "*.example.test, 127.0.0.2",
    });
    const { name } = await served.repository({ "src/http.ts": HTTP_FILE });
    const { body } = await served.api("writer").post(`/repos/${name}/facts`, TIMEOUT_FACT);
    expect(body, served.log).toMatchObject({ memory: { verification: "verified" } });
    expect(proxy.asked.join()).not.toContain("127.0.0.2");
  });

  test("without the authority, the log names the cause", async () => {
    await restartWith({ NODE_EXTRA_CA_CERTS: "" });
    expect((await served.api("writer").get(`/repos/${repo}/facts`)).status).toBe(503);
    await eventually(() => expect(served.log).toContain("set NODE_EXTRA_CA_CERTS"));
    expect(await signIn()).not.toContain("session-token");
    await eventually(() => expect(served.log).toMatch(/Sign-in failed.*UNABLE_TO_VERIFY_LEAF_SIGNATURE/));
  });
});

test.skipIf(!findPostgres())("a PostgreSQL with its own authority needs sslrootcert, and then all works", async () => {
  const port = await freePort();
  const postgres = await startPostgresServer({ listen_addresses: "127.0.0.1", port });
  onTestFinished(postgres.close);
  await postgres.stop("fast");
  const data = join(postgres.socket, "data");
  const { uid, gid } = statSync(data);
  for (const [name, content] of Object.entries({
    "server.crt": certificate.cert,
    "server.key": certificate.key,
    "postgresql.auto.conf": "ssl = on\n",
    "pg_hba.conf": "hostssl all all 127.0.0.1/32 trust\n",
  })) {
    writeFileSync(join(data, name), content, { mode: 0o600 });
    chownSync(join(data, name), uid, gid);
  }
  await postgres.start();

  const url = `postgres://ibid@localhost:${port}/postgres?sslmode=require`;
  const served = await prepareServed({ DATABASE_URL: url });
  onTestFinished(served.close);
  const backup = join(folder.path, "backup");
  const run = (...args) => startIbid(args, served.settings).ended;
  expect((await run("backup", backup)).stderr).toMatch(/Cannot connect.*sslrootcert=/);

  served.settings.DATABASE_URL = `${url}&sslrootcert=${certificate.authority}`;
  await served.withDatabase(served.issueTokens);
  await served.start();
  const { name } = await served.repository({ "package.json": '{ "scripts": { "test": "vitest run" } }' });
  // Only a job can have learned this.
  await eventually(async () =>
    expect((await served.api("writer").get(`/repos/${name}/facts`)).body.items).not.toEqual([]),
  );
  expect(await served.stop("SIGTERM")).toBe(0);
  expect(await run("backup", backup)).toMatchObject({ code: 0 });
  expect(await run("restore", backup, "--replace")).toMatchObject({ code: 0 });
});
