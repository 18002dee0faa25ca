import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startSandbox } from "../../../lib/sandbox/start-sandbox.ts";
import { namesOf, statusOf, withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, owner, writer } = rig;
const solo = sandbox.as("solo");

test("a member gains and loses access at once, and no event tells of a role change", async () => {
  const repo = await rig.newRepository();
  const path = "/orgs/acme/memberships/solo";
  const permission = async () =>
    (await owner.request("GET", `/repos/${repo}/collaborators/solo/permission`)).body.permission;
  expect(await statusOf(writer, `PUT ${path}`)).toBe(403);
  const events = await rig.webhooksOf(async () => {
    for (const [role, expected] of [
      ["member", "read"],
      ["admin", "admin"],
      ["member", "read"],
    ]) {
      expect((await owner.request("PUT", path, { role })).body.role).toBe(role);
      expect(await permission()).toBe(expected);
    }
    expect((await solo.request("GET", "/orgs/acme/members?per_page=6&page=2")).body).toMatchObject([{ login: "solo" }]);
    await owner.request("DELETE", path);
  });
  expect(namesOf(events)).toEqual(["organization.member_added", "organization.member_removed"]);
  expect(await permission()).toBe("none");
  expect((await solo.request("GET", "/orgs/acme/members")).body).toEqual([]);
  expect(await statusOf(owner, "DELETE /orgs/acme/memberships/org-owner")).toBe(403);
});

test("a transfer tells only the new owner, replaces the collaborators and leaves a redirect", async () => {
  const repo = await rig.newRepository();
  const transfer = (new_owner: string) => statusOf(owner, `POST /repos/${repo}/transfer`, { new_owner });
  expect([await transfer("globex"), await transfer("nobody"), await transfer("acme")]).toEqual([403, 422, 422]);
  expect(await rig.webhooksOf(() => transfer("acme-labs"))).toMatchObject([
    {
      name: "repository.transferred",
      payload: {
        organization: { login: "acme-labs" },
        changes: { owner: { from: { organization: { login: "acme" } } } },
      },
    },
  ]);
  expect((await owner.request("GET", `/repos/${repo}`)).body.owner.login).toBe("acme-labs");
  expect(await statusOf(writer, `GET /repos/${repo}`)).toBe(404);
  expect(await rig.webhooksOf(() => transfer("reader"))).toEqual([]);
  expect(await statusOf(rig.reader, `GET /repos/${repo}`)).toBe(200);
});

test("revoking an authorization ends the person's OAuth tokens only", async () => {
  const signedIn = await rig.signIn("reader");
  const events = await rig.webhooksOf(() => sandbox.admin.revokeAuthorization("reader"));
  const payload = { action: "revoked", sender: expect.objectContaining({ login: "reader" }) };
  expect(events).toEqual([{ name: "github_app_authorization.revoked", payload }]);
  expect([await statusOf(signedIn, "GET /user"), await statusOf(rig.reader, "GET /user")]).toEqual([401, 200]);
});

test("a renamed account keeps its tokens, access and work, after a restart too", async () => {
  const { repo } = await rig.newPull();
  const token = await rig.installationToken("acme");
  const signedIn = await rig.signIn("writer");
  await expect(sandbox.admin.renameAccount("acme", "globex")).rejects.toThrow("taken");
  const events = await rig.webhooksOf(async () => {
    for (const login of ["acme", "writer", "solo"]) await sandbox.admin.renameAccount(login, `${login}-2`);
  });
  expect(events).toMatchObject([
    { name: "organization.renamed", payload: { changes: { login: { from: "acme" } } } },
    { name: "installation_target.renamed", payload: { account: { login: "acme-2" } } },
    { name: "installation_target.renamed", payload: { account: { login: "solo-2" }, target_type: "User" } },
  ]);
  expect((await signedIn.request("GET", "/user")).body.login).toBe("writer-2");

  const dataDir = join(rig.folder, "copy");
  await cp(sandbox.dataDir, dataDir, { recursive: true });
  const restarted = await startSandbox({ dataDir, port: 0 });
  onTestFinished(restarted.close);
  expect((await withToken(restarted, token).request("GET", `/repos/${repo}/pulls/1`)).body.user.login).toBe("writer-2");
  await restarted.as("writer-2").mergePull(repo.replace("acme", "acme-2"), 1);
});
