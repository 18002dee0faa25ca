import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { databaseVariables, dumpDatabase } from "../support/database.ts";
import { scratchFolder } from "../support/scratch.ts";
import { eventually } from "../support/stack.ts";
import { appJwt } from "../unit/sandbox/rig.ts";

/** Servers without an App, on one database. Each hands over what its pages would get. */
async function newCompany() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
  onTestFinished(sandbox.close);
  const database = await databaseVariables();
  let aheadMs = 0;
  async function serve(name, variables = {}) {
    const config = loadConfig({ ...database, PORT: "0", IBID_DATA_DIR: join(folder.path, name), ...variables });
    let runtime;
    const server = await startServer(config, {
      log: createLog("silent"),
      clock: { now: () => new Date(Date.now() + aheadMs) },
      startPages: async (given) => {
        runtime = given;
      },
    });
    onTestFinished(server.close);
    const token = server.setupUrl && new URL(server.setupUrl).searchParams.get("token");
    const form = {
      "GitHub address": sandbox.url,
      Organization: "acme",
      "App name": "Ibid",
      Operators: "org-owner",
      "Other accounts to serve": "acme-labs",
      "Webhook URL": `${server.url}/api/github/webhooks`,
    };
    const begin = (changes = {}, secret = token) => runtime.setup.begin(secret, { ...form, ...changes });
    return { ...server, runtime, setup: runtime.setup, token, begin };
  }
  const post = (url, fields) => fetch(url, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });
  return {
    sandbox,
    serve,
    isShared: "DATABASE_URL" in database,
    advance: (ms) => {
      aheadMs += ms;
    },
    install: (login) => post(`${sandbox.url}/apps/ibid/installations`, { login }),
    /** What GitHub and then Ibid answer to a person who signs in. */
    async signIn({ runtime: { operations } }, login) {
      const { clientId: client_id, clientSecret: client_secret } = sandbox.app;
      const back = await post(`${sandbox.url}/login/oauth/authorize?client_id=${client_id}`, { login });
      if (back.status === 404) return "refused by GitHub";
      const code = new URL(back.headers.get("location")).searchParams.get("code");
      const grant = await post(`${sandbox.url}/login/oauth/access_token`, { client_id, client_secret, code });
      const userId = BigInt(sandbox.users[login].id);
      if (!(await operations.signIn({ userId, login }, (await grant.json()).access_token))) return "refused by Ibid";
      await operations.startSession(userId);
      return "signed in";
    },
    async confirm({ url, manifest }) {
      const back = await post(url.replace("/new?", "/create?"), { manifest });
      const { state, code } = Object.fromEntries(new URL(back.headers.get("location")).searchParams);
      return [state, code];
    },
  };
}

test("only a link that was printed begins the set-up, on any of GitHub's hosts, and for a day", async () => {
  const { serve, advance } = await newCompany();
  const { begin, setup, token } = await serve("one");
  for (const wrong of ["", "guess", null, {}, [], { not: "" }])
    await expect(begin({}, wrong)).rejects.toMatchObject({ code: "forbidden" });
  for (const state of [undefined, "guess", token])
    await expect(setup.complete(state, "code")).rejects.toMatchObject({ code: "forbidden" });
  await expect(setup.check(token)).rejects.toMatchObject({ code: "forbidden" });

  const tunnel = { "Webhook URL": "https://tunnel.example.com/hook" };
  for (const [address, organization, page] of [
    ["github.com", "Acme", "https://github.com/organizations/acme/settings/apps/new"],
    ["https://git.example.com/", "", "https://git.example.com/settings/apps/new"],
    ["acme.ghe.com", "acme", "https://acme.ghe.com/organizations/acme/settings/apps/new"],
  ]) {
    const { url, setupToken } = await begin({ ...tunnel, "GitHub address": address, Organization: organization });
    expect(url).toBe(`${page}?state=${setupToken.secret}`);
    await expect(begin({}, setupToken.secret)).rejects.toMatchObject({ code: "forbidden" });
  }
  const alone = { "Other accounts to serve": "" };
  expect(JSON.parse((await begin(alone)).manifest).public).toBe(true);
  expect(JSON.parse((await begin({ ...alone, Visibility: "private" })).manifest).public).toBe(false);

  const inside = { "Webhook URL": "http://10.0.0.5/hook" };
  await begin({ ...inside, "GitHub address": "git.example.com" });
  for (const [changes, message] of [
    [{ "GitHub address": "github.com" }, /cannot send webhooks to 127.0.0.1.*IBID_PUBLIC_URL/],
    [{ ...inside, "GitHub address": "acme.ghe.com" }, /cannot send webhooks to 10.0.0.5/],
    [{ "GitHub address": "github.com/acme" }, /"GitHub address" must have no path/],
    [{ "GitHub address": "javascript://x" }, /"GitHub address" must be an address/],
    [{ Visibility: "private" }, /private App installs only on its owner/],
    [{ Organization: "../acme" }, /"Organization" must list logins/],
  ])
    await expect(begin(changes)).rejects.toThrow(message);

  advance(24 * 3_600_000);
  await expect(begin()).rejects.toThrow(/more than a day old/);
});

test("the App is stored once and encrypted, reaches every server, and serves the chosen accounts alone", async () => {
  const { sandbox, serve, confirm, install, isShared } = await newCompany();
  const first = await serve("one");
  const other = isShared ? await serve("two") : first;
  // GitHub may give no secret, which would let anyone forge events.
  await fetch(`${sandbox.apiUrl}/app/hook/config`, {
    method: "PATCH",
    headers: { authorization: `Bearer ${appJwt(sandbox)}` },
    body: '{"secret":""}',
  });
  const rival = await other.begin();
  const [state, code] = await confirm(await first.begin({ "Webhook URL": other.url }));

  sandbox.faults.set({ kind: "failing", match: /conversions/, times: 1 });
  await expect(first.setup.complete(state, code)).rejects.toThrow(/answered 500.*load this page again/);
  await expect(first.setup.complete(state, "wrong")).rejects.toThrow(/does not know this code/);
  await first.setup.complete(state, code);
  await first.setup.complete(state, code);
  await expect(other.setup.complete(rival.setupToken.secret, code)).rejects.toMatchObject({ code: "forbidden" });
  for (const server of [first, other]) await expect(server.begin()).rejects.toMatchObject({ code: "forbidden" });
  await eventually(async () => expect((await (await fetch(`${other.url}/readyz`)).json()).missing).toEqual([]));
  expect(await first.setup.check(state)).toMatchObject({ served: [], hasArrived: false });

  for (const login of ["acme", "acme-labs", "globex"]) await install(login);
  const progress = { served: ["acme", "acme-labs"], unserved: ["globex"], hasArrived: true };
  expect(await first.setup.check(state)).toMatchObject(progress);
  await Promise.all([first.close(), other.close()]);

  await expect(serve("one", { IBID_SECRET: "x".repeat(32) })).rejects.toThrow(/stored under another IBID_SECRET/);
  const again = await serve("one");
  await again.caughtUp;
  expect(again).toMatchObject({ setupUrl: undefined, context: { operators: ["org-owner"] } });
  const { db } = again.context;
  await eventually(async () =>
    expect((await db.account.findMany()).map(({ login }) => login).sort()).toEqual(progress.served),
  );
  const dump = await dumpDatabase(db);
  for (const secret of [sandbox.app.clientSecret, sandbox.app.privateKey.split("\n")[2], first.token, state])
    for (const spelling of [secret, Buffer.from(secret).toString("hex")]) expect(dump).not.toContain(spelling);
});

test.each([
  [{}, ["signed in", "signed in", "signed in", "refused by Ibid"]],
  [{ Visibility: "private" }, ["signed in", "refused by GitHub", "refused by GitHub", "refused by GitHub"]],
])("with %j, a member, a collaborator, an outside operator and a stranger are %j", async (choice, outcomes) => {
  const { sandbox, serve, confirm, install, signIn } = await newCompany();
  const owner = sandbox.as("org-owner");
  await owner.request("PUT", `/repos/${await owner.createRepository("acme", "shop")}/collaborators/solo`, {});
  await owner.request("DELETE", "/orgs/acme/memberships/two-orgs");
  const server = await serve("one");
  const form = { ...choice, Operators: "two-orgs", "Other accounts to serve": "" };
  const [state, code] = await confirm(await server.begin(form));
  await server.setup.complete(state, code);
  for (const login of ["acme", "globex"]) await install(login);
  expect(await server.setup.check(state)).toMatchObject({ served: ["acme"], isPrivate: "Visibility" in choice });
  const people = ["reader", "solo", "two-orgs", "globex-owner"];
  expect(await Promise.all(people.map((login) => signIn(server, login)))).toEqual(outcomes);
});

test("a mistyped operator is reported, and the App's creator can correct it", async () => {
  const { serve, confirm, install, signIn } = await newCompany();
  const server = await serve("one");
  const { setup } = server;
  const [state, code] = await confirm(await server.begin({ Operators: "org-onwer, solo" }));
  await setup.complete(state, code);
  await install("acme");
  await signIn(server, "org-owner");
  expect(await setup.check(state)).toMatchObject({ unknownOperators: ["org-onwer"], hasOperatorSignedIn: false });

  const corrected = { Operators: "@Org-Owner" };
  for (const wrong of [undefined, "guess", server.token])
    await expect(setup.changeOperators(wrong, corrected)).rejects.toMatchObject({ code: "forbidden" });
  await expect(setup.changeOperators(state, { Operators: " " })).rejects.toThrow(/at least your own login/);
  await setup.changeOperators(state, corrected);
  expect(await setup.check(state)).toMatchObject({ unknownOperators: [], hasOperatorSignedIn: true });
  await server.close();

  const again = await serve("one");
  expect(again.context.operators).toEqual(["org-owner"]);
  await again.close();
  const fixed = await serve("one", { IBID_OPERATORS: "writer" });
  await expect(fixed.setup.changeOperators(state, corrected)).rejects.toThrow(/IBID_OPERATORS names the operators/);
});
