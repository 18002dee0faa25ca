import { beforeAll, expect, test } from "vitest";
import { bindOperations } from "../../lib/operations/index.ts";
import { apiRoutes } from "../../lib/server/api/routes.ts";
import { rows, withoutTarget } from "../support/matrix/rows.ts";
import { byAction, byOperation, byRoute, serverActions } from "../support/matrix/ways.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ pages: true, variables: { IBID_RATE_LIMIT: "0" } });

const ladders = {
  repository: ["read", "write", "admin"],
  organization: ["member", "owner"],
  enterprise: ["member", "owner"],
  preference: ["sponsor", "self"],
  export: ["self"],
  user: ["machine", "self"],
};

const inAcme = {
  "org-owner": "admin",
  "repo-admin": "admin",
  writer: "write",
  "two-orgs": "write",
  reader: "read",
  "enterprise-owner": "read",
};
const inGlobex = { "globex-owner": "admin", "two-orgs": "write" };
const asMembers = (roles) => Object.fromEntries(Object.keys(roles).map((login) => [login, "member"]));

function target(kind, name, standings, admin?) {
  const folder = { repository: "repos", organization: "orgs", enterprise: "enterprises" }[kind];
  return { kind, name, standings, admin, path: folder ? `/${folder}/${name}` : "/user", key: { type: kind, name } };
}

const targets = [];
const callers = [];

beforeAll(async () => {
  stack.sandbox.admin.setEnterprise("globex", { id: 302, slug: "globex-corp", owners: ["globex-owner"] });
  for (const [owner, roles, admin] of [
    ["acme", inAcme, "repo-admin"],
    ["globex", inGlobex, "globex-owner"],
  ])
    for (const isPrivate of owner === "acme" ? [true, false] : [true])
      targets.push(
        target("repository", await stack.repository(undefined, { owner, private: isPrivate }), roles, admin),
      );
  targets.push(
    target("organization", "acme", { ...asMembers(inAcme), "org-owner": "owner" }),
    target("organization", "globex", { ...asMembers(inGlobex), "globex-owner": "owner" }),
    target("enterprise", "acme-corp", { ...asMembers(inAcme), "enterprise-owner": "owner" }),
    target("enterprise", "globex-corp", { ...asMembers(inGlobex), "globex-owner": "owner" }),
    target("preference", "writer", { writer: "self", "org-owner": "sponsor", "enterprise-owner": "sponsor" }),
    target("preference", "org-owner", { "org-owner": "self", "enterprise-owner": "sponsor" }),
    target("preference", "two-orgs", { "two-orgs": "self", "globex-owner": "sponsor" }),
    target("preference", "solo", { solo: "self" }),
    target("export", "org-owner", { "org-owner": "self" }),
    target("user", "", Object.fromEntries(Object.keys(stack.sandbox.users).map((login) => [login, "self"]))),
  );
  await stack.api("enterprise-owner").patch("/enterprises/acme-corp/policy", { preferences: "enabled" });
  await stack.api("globex-owner").patch("/orgs/globex/policy", { preferences: "enabled" });
  await stack.chooseEntity("org-owner", "acme");
  await stack.chooseEntity("two-orgs", "globex");

  const tokenOf = async (login, request, path = "/user") =>
    (await stack.api(login).post(`${path}/tokens`, { name: "Matrix", ...request })).body.token;
  for (const login of Object.keys(stack.sandbox.users))
    callers.push({ login, token: await tokenOf(login, { scope: "admin" }) }, { login });
  callers.push(
    { login: "org-owner", readOnly: true, token: await tokenOf("org-owner", { scope: "admin", readOnly: true }) },
    { login: "org-owner", memory: true, token: await tokenOf("org-owner", {}) },
    { login: "enterprise-owner", memory: true, token: await tokenOf("enterprise-owner", {}) },
    { login: "org-owner", memory: true, bound: true, token: await tokenOf("org-owner", { surface: "code-review" }) },
    { machineOf: targets[0], memory: true, token: await tokenOf("repo-admin", {}, targets[0].path) },
    { anonymous: true, token: "ibid_wrong" },
    { anonymous: true },
  );
  await stack.settled();
});

function standingOf(caller, target) {
  if (!caller.machineOf) return target.standings[caller.login];
  return target === caller.machineOf ? "write" : target.kind === "user" ? "machine" : undefined;
}

/** The codes that may refuse this caller; none if it must succeed. */
function refusals(row, caller, target) {
  if (caller.anonymous) return ["unauthenticated"];
  const [ladder, standing] = [ladders[target.kind], standingOf(caller, target)];
  if (!standing) return ["not_found"];
  const lacks =
    ladder.indexOf(standing) < ladder.indexOf(row.needs) ||
    (caller.machineOf && !row.machines) ||
    (caller.memory && (row.admin || (row.adminForOthers && standing !== "self"))) ||
    (caller.token && row.pagesOnly);
  return [
    (lacks || (caller.readOnly && row.writes)) && "forbidden",
    row.personal && (caller.bound || caller.machineOf) && "policy_blocked",
  ].filter(Boolean);
}

/** A token goes through the API and a sign-in through the server action. What has neither is called as a page calls it. */
function call(row, caller, target, args) {
  if (caller.token && row.route) return byRoute(stack, caller, row.route(target, args));
  if (!caller.token && serverActions.has(row.operation)) return byAction(stack, caller, row.operation, args);
  return caller.anonymous ? { code: "unauthenticated" } : byOperation(stack, caller, row.operation, args);
}

/** The same arguments, naming what does not exist. */
function absent(target, args) {
  const nothing = { ...target, name: target.kind === "repository" ? `${target.name}-absent` : "absent" };
  nothing.path = target.path.replace(target.name, nothing.name);
  const swapped = JSON.stringify(args).replaceAll(`"${target.name}"`, `"${nothing.name}"`);
  return [nothing, JSON.parse(swapped.replace(/^\["[0-9a-f-]{36}"/, '["00000000-0000-4000-8000-000000000000"'))];
}

const changes = () => stack.context.db.auditEntry.count({ where: { action: { not: "export.completed" } } });

test.each(rows.map((row) => [row.operation, row.on.join(" or "), row]))("%s on a %s", async (_, __, row) => {
  for (const target of targets.filter(({ kind }) => row.on.includes(kind))) {
    const prepare = (caller) => row.args(target, { stack, caller });
    await stack.context.db.export.deleteMany();
    const shared = await prepare({});
    const before = await changes();
    const denied = callers.filter((caller) => refusals(row, caller, target).length > 0);
    // Every outsider must get the words that one of them, by the same way in, gets for what does not exist.
    const ofAbsent = new Map();
    for (const caller of denied) {
      const label = `${JSON.stringify({ ...caller, token: Boolean(caller.token), machineOf: caller.machineOf?.name })} on ${target.name}`;
      const refusal = await call(row, caller, target, shared);
      expect(refusals(row, caller, target), label).toContain(refusal?.code);
      if (refusal.code !== "not_found") continue;
      const way = caller.machineOf ? "machine" : caller.token ? "token" : "page";
      if (!ofAbsent.has(way)) ofAbsent.set(way, await call(row, caller, ...absent(target, shared)));
      expect(refusal, label).toEqual(ofAbsent.get(way));
    }
    expect(await changes(), "a refusal changes nothing").toBe(before);

    const allowed = callers.filter((caller) => !denied.includes(caller));
    expect([denied.length > 0, allowed.length > 0]).toEqual([true, true]);
    for (const caller of allowed) {
      if (row.operation.endsWith("Export")) await stack.context.db.export.deleteMany();
      const args = row.writes || target.kind === "export" ? await prepare(caller) : shared;
      expect(await call(row, caller, target, args), `${caller.login ?? "a machine"} on ${target.name}`).toBeNull();
    }
  }
});

test("every server action refuses a page that was opened for someone else", async () => {
  const caller = { login: "org-owner", headers: { "x-ibid-viewer": `${stack.sandbox.users.writer.id}` } };
  for (const { operation } of rows.filter(({ operation }) => serverActions.has(operation))) {
    expect(await byAction(stack, caller, operation, []), operation).toEqual({
      code: "forbidden",
      message: expect.stringContaining("now signed in as org-owner, but this page was opened for someone else"),
    });
  }
});

test("every operation, server action and route has a row", () => {
  const operations = bindOperations(stack.context);
  const covered = new Set(rows.map(({ operation }) => operation));
  expect([...covered, ...withoutTarget].sort()).toEqual(Object.keys(operations).sort());
  // Those of the set-up come before anyone can sign in, and ask for its link instead.
  const unlisted = [...serverActions.keys()].filter((name) => !covered.has(name));
  expect(unlisted.sort()).toEqual(["beginSetup", "changeOperators", "resendWebhooks"]);

  const requests = rows.flatMap(({ on, route }) =>
    targets.filter(({ kind }) => route && on.includes(kind)).map((target) => route(target, ["id", "id"])),
  );
  const routes = apiRoutes(operations, () => {}).routes.filter(
    ({ method, path }) => method !== "ALL" && path !== "/login",
  );
  const isCalled = ({ method, path }) => {
    const pattern = new RegExp(`^${path.replace(/:\w+/g, "[^/]+")}(\\?|$)`);
    return requests.some((request) => request[0] === method && pattern.test(request[1]));
  };
  expect(routes.filter((route) => !isCalled(route)).map(({ method, path }) => `${method} ${path}`)).toEqual([]);
});
