import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { namesOf, statusOf, withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, app, owner, writer } = rig;
const { admin } = sandbox;

test("an installation is announced, with its enterprise, until the App acknowledges it", async () => {
  sandbox.webhooks.hold();
  await sandbox.announceInstallations();
  await Promise.all(sandbox.webhooks.release().slice(0, 1).map(sandbox.webhooks.send));
  const events = await rig.webhooksOf(sandbox.announceInstallations);
  expect(
    events.map(({ name, payload }) => [name, payload.installation.account.login, payload.enterprise?.slug]),
  ).toEqual([
    ["installation.created", "acme-labs", "acme-corp"],
    ["installation.created", "globex", undefined],
    ["installation.created", "solo", undefined],
  ]);
  expect(await rig.webhooksOf(sandbox.announceInstallations)).toEqual([]);
});

test("the App hears once of each step in an installation's life", async () => {
  const events = await rig.webhooksOf(async () => {
    for (const step of [admin.suspend, admin.unsuspend, admin.uninstall, admin.install]) await step("globex");
    await sandbox.announceInstallations();
  });
  expect(events.map(({ payload }) => payload.action)).toEqual(["suspend", "unsuspend", "deleted", "created"]);
  await expect(admin.suspend("writer")).rejects.toThrow("not installed");
});

test("a removed repository is silent and out of the App's reach until it is added again", async () => {
  const repo = await rig.newRepository();
  const token = await rig.installationToken("acme");
  const bot = withToken(sandbox, token);
  const signedIn = await rig.signIn("writer");
  const installation = (await app.request("GET", `/repos/${repo}/installation`)).body;
  const { id } = (await owner.request("GET", `/repos/${repo}`)).body;
  const path = `/user/installations/${installation.id}/repositories/${id}`;
  expect(await statusOf(writer, `DELETE ${path}`)).toBe(403);
  const events = await rig.webhooksOf(async () => {
    await owner.request("DELETE", path);
    await writer.push(repo, { files: { b: "" } });
    for (const client of [bot, signedIn]) expect(await statusOf(client, `GET /repos/${repo}`)).toBe(404);
    expect(await statusOf(app, `GET /repos/${repo}/installation`)).toBe(404);
    expect((await bot.request("GET", "/installation/repositories")).body.total_count).toBe(0);
    await expect((await rig.localGit(repo, token))("ls-remote")).rejects.toThrow("not found");
    await owner.request("PUT", path);
  });
  expect(namesOf(events)).toEqual(["installation_repositories.removed", "installation_repositories.added"]);
  expect(await statusOf(bot, `GET /repos/${repo}`)).toBe(200);
});

test("thousands of empty repositories cost one event and no git directory, and can be pushed to", async () => {
  const gitDirs = () => readdir(join(sandbox.dataDir, "sandbox-git"));
  const before = await gitDirs();
  const names = Array.from({ length: 5000 }, (_, index) => `empty-${index}`);
  const events = await rig.webhooksOf(() => admin.addEmptyRepositories("acme", names));
  expect(events.map(({ payload }) => payload.repositories_added.length)).toEqual([5000]);
  expect(await gitDirs()).toEqual(before);
  await expect(admin.addEmptyRepositories("acme", ["fresh", "EMPTY-1"])).rejects.toThrow("already exists");
  await writer.push("acme/empty-7", { files: { a: "kept" } });
  expect(await writer.readFile("acme/empty-7", "a")).toBe("kept");
});
