import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { sha256 } from "../../lib/base/keyring.ts";
import { revokeAuthorization } from "../../lib/operations/accounts/sign-in.ts";
import { authenticate, createToken } from "../../lib/operations/admin/tokens.ts";
import { apiClient } from "../support/http.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ variables: { IBID_RATE_LIMIT: "0" } });

const ADMIN = { scope: "admin" };

async function issue(api, request = {}, path = "/user") {
  const { body } = await api.post(`${path}/tokens`, { name: "Script", ...request });
  return { ...body, api: apiClient(stack.url, body.token) };
}

const working = (...tokens) => Promise.all(tokens.map(async ({ api }) => (await api.get("/status")).status === 200));

test("a token has the scope memory unless it asks for more, and the list and the audit log say which", async () => {
  const solo = stack.api("solo");
  const tokens = [await issue(solo), await issue(solo, { scope: null }), await issue(solo, ADMIN)];
  const { items: listed } = (await solo.get("/user/tokens")).body;
  const { items: entries } = (await solo.get("/user/audit")).body;
  const scopes = ["memory", "memory", "admin"];
  expect(tokens.map(({ id }) => listed.find((token) => token.id === id).scope)).toEqual(scopes);
  expect(tokens.map(({ id }) => entries.find(({ target }) => target === id).details.scope)).toEqual(scopes);
});

test("the scope admin is refused for a surface and for a machine token, and so is an unknown scope", async () => {
  const owner = stack.api("org-owner");
  const refusals = [
    await issue(owner, { ...ADMIN, surface: "code-review" }),
    await issue(owner, ADMIN, `/repos/${await stack.repository()}`),
    await issue(owner, { scope: "owner" }),
  ];
  expect(refusals.map(({ status, detail }) => `${status} ${detail}`)).toEqual([
    '400 "scope" must be "memory" for a token that is bound to a surface.',
    '400 "scope" must be "memory" for a machine token.',
    '400 "scope" must be "memory" or "admin".',
  ]);
});

test("the token of `ibid login` cannot turn approval off or revoke another token, but can revoke itself", async () => {
  const secret = randomBytes(32).toString("base64url");
  await stack.as("writer").approveLogin({ challenge: sha256(secret), name: "laptop" });
  const { id, token } = (await apiClient(stack.url, undefined).post("/login", { secret })).body;
  const api = apiClient(stack.url, token);
  const other = await issue(stack.api("writer"));
  const refusal = { code: "forbidden", detail: expect.stringContaining('the scope "memory" cannot') };
  expect((await api.patch("/user/settings", { requireApproval: false })).body).toMatchObject(refusal);
  expect((await api.delete(`/user/tokens/${other.id}`)).body).toMatchObject(refusal);
  expect((await api.delete(`/user/tokens/${id}`)).status).toBe(204);
  expect(await working({ api }, other)).toEqual([false, true]);
});

test("revoking a token revokes all that descend from it, each with an entry in its own log", async () => {
  const repo = await stack.repository();
  const admin = stack.api("repo-admin");
  const root = await issue(admin, { ...ADMIN, name: "Root" });
  const sibling = await issue(admin);
  const child = await issue(root.api, { ...ADMIN, name: "Child" });
  const grandchild = await issue(child.api, { name: "Grandchild" });
  const machine = await issue(child.api, { name: "CI" }, `/repos/${repo}`);
  expect((await stack.api("org-owner").delete(`/user/tokens/${root.id}`)).status).toBe(404);
  expect(await working(root, child, grandchild, machine)).toEqual([true, true, true, true]);

  await admin.delete(`/user/tokens/${root.id}`);
  expect(await working(root, child, grandchild, machine, sibling)).toEqual([false, false, false, false, true]);
  const revoked = async (path) =>
    (await admin.get(`${path}/audit?action=token.revoked`)).body.items.map(({ details }) => details);
  const cause = "the token that created it was revoked";
  expect(await revoked(`/repos/${repo}`)).toEqual([{ name: "CI", cause }]);
  expect(await revoked("/user")).toEqual(
    expect.arrayContaining([{ name: "Root" }, { name: "Child", cause }, { name: "Grandchild", cause }]),
  );
});

test("a request that was authenticated before its token was revoked creates no token", async () => {
  const parent = await issue(stack.api("writer"), ADMIN);
  const { actor } = await authenticate(stack.context, parent.token);
  await stack.api("writer").delete(`/user/tokens/${parent.id}`);
  const created = createToken(stack.context, actor, { type: "user" }, { name: "Late" });
  await expect(created).rejects.toMatchObject({ code: "unauthenticated" });
});

test("no token that is created during a revocation outlives it", async () => {
  const reader = stack.api("reader");
  for (let round = 0; round < 10; round++) {
    const root = await issue(reader, ADMIN);
    const child = await issue(root.api, ADMIN);
    const create = () => [root, child, root, child].map(({ api }) => issue(api));
    await Promise.all([...create(), reader.delete(`/user/tokens/${root.id}`), ...create()]);
  }
  expect((await reader.get("/user/tokens")).body.items.map(({ name }) => name)).toEqual(["test"]);
});

test("revoking the App ends what the person's tokens created before its event came, but no machine token", async () => {
  const repo = await stack.repository(undefined, { owner: "globex" });
  const owner = stack.api("globex-owner");
  const earlier = await issue(owner, {}, `/repos/${repo}`);
  const revokedAt = stack.context.clock.now();
  stack.advanceDays(1 / 1440);
  const child = await issue(owner);
  const later = await issue(owner, {}, `/repos/${repo}`);
  await revokeAuthorization(stack.context, stack.actor("globex-owner"), revokedAt);
  expect(await working({ api: owner }, child, earlier, later)).toEqual([false, false, true, true]);
});

test("a token's use is written once in ten minutes", async () => {
  const { id, token } = await issue(stack.api("writer"));
  const recorded = async () => (await stack.context.db.token.findUnique({ where: { id } })).lastUsedAt;
  const start = stack.context.clock.now().getTime();
  const usedAfter = async (minutes) => {
    await authenticate({ ...stack.context, clock: { now: () => new Date(start + minutes * 60_000) } }, token);
    return ((await recorded()).getTime() - start) / 60_000;
  };
  expect(await recorded()).toBeNull();
  expect([await usedAfter(0), await usedAfter(9), await usedAfter(10)]).toEqual([0, 0, 10]);
});
