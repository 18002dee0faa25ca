import { cp, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { git } from "../../../lib/sandbox/git/run-git.ts";
import { startSandbox } from "../../../lib/sandbox/start-sandbox.ts";
import { statusOf, withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, writer } = rig;

async function newSource(name: string) {
  const path = join(rig.folder, name);
  const config = { "user.name": "test", "user.email": "test@sandbox.invalid" };
  const run = (...args: string[]) => git(null, args, { cwd: path, config });
  await mkdir(path);
  await run("init", "--initial-branch=trunk");
  async function commit(content: string): Promise<string> {
    await writeFile(join(path, "a.txt"), content);
    await run("add", ".");
    await run("commit", "--message", "Change a.txt");
    return run("rev-parse", "HEAD");
  }
  return { path, run, commit };
}

async function importAndFetch(path: string): Promise<string[]> {
  const { owner, name } = await sandbox.importRepository(path);
  const local = await rig.localGit(`${owner}/${name}`);
  await local("fetch", "origin");
  return (await local("rev-list", "origin/main")).split("\n");
}

test("what was answered is on disk, for a restart on another port", async () => {
  const { repo } = await rig.newPull();
  const token = await rig.installationToken("acme");
  const { id } = await writer.issueComment(repo, 1, "Kept");
  // A copy of a running sandbox's folder is what a kill would leave.
  const dataDir = join(rig.folder, "copy");
  await cp(sandbox.dataDir, dataDir, { recursive: true });
  const restarted = await startSandbox({ dataDir, port: 0 });
  onTestFinished(restarted.close);
  expect([restarted.app, restarted.users]).toEqual([sandbox.app, sandbox.users]);
  expect(await withToken(restarted, token).listIssueComments(repo, 1)).toMatchObject([
    { id, html_url: expect.stringContaining(restarted.url) },
  ]);
  await restarted.as("writer").mergePull(repo, 1, "merge");
});

test("a fault hits only matching requests, as often as asked", async () => {
  const { repo } = await rig.newPull();
  onTestFinished(sandbox.faults.clear);
  sandbox.faults.set({ kind: "rate-limited", match: /^GET \/user$/, times: 1 });
  sandbox.faults.set({ kind: "lost-response", match: /POST .*comments/ });
  sandbox.faults.set({ kind: "failing", match: /git-receive-pack/, times: 1 });
  expect(await statusOf(writer, "GET /users/writer")).toBe(200);
  expect([await statusOf(writer, "GET /user"), await statusOf(writer, "GET /user")]).toEqual([403, 200]);
  await expect(writer.issueComment(repo, 1, "Arrived")).rejects.toThrow("502");
  expect(await writer.listIssueComments(repo, 1)).toHaveLength(1);
  await expect(writer.push(repo, { files: { b: "" } })).rejects.toThrow("500");
  await writer.push(repo, { files: { b: "" } });
});

test("held webhooks arrive only when they are sent", async () => {
  sandbox.webhooks.hold();
  expect(await rig.webhooksOf(() => sandbox.as("solo").createRepository("solo", "held"))).toEqual([]);
  const held = sandbox.webhooks.release();
  expect(held).toMatchObject([{ event: "repository", status: null }, { event: "installation_repositories" }]);
  expect(await rig.webhooksOf(() => Promise.all(held.map(sandbox.webhooks.send)))).toHaveLength(2);
  expect(sandbox.webhooks.log.at(-1)?.status).toBe(202);
});

test("an import keeps commit ids, and repeating it follows the source but never overwrites a push", async () => {
  const source = await newSource("my project.git");
  const first = await source.commit("1");
  expect(await sandbox.importRepository(source.path)).toEqual({
    owner: "acme",
    name: "my-project",
    shortfall: undefined,
  });
  const second = await source.commit("2");
  expect(await importAndFetch(source.path)).toEqual([second, first]);
  const pushed = await writer.push("acme/my-project", { files: { b: "" } });
  await source.commit("3");
  expect(await importAndFetch(source.path)).toEqual([pushed, second, first]);
  expect((await sandbox.importRepository(source.path)).shortfall).toContain("would overwrite a push");
});

test("a shallow source, or one that lacks old files, still gives a repository that can be fetched", async () => {
  const source = await newSource("partial");
  for (const content of ["1", "2", "3"]) await source.commit(content);
  await source.run("clone", "--bare", "--depth=2", `file://${source.path}`, "../shallow.git");
  expect(await importAndFetch(join(rig.folder, "shallow.git"))).toHaveLength(2);

  const blob = await source.run("rev-parse", "HEAD~1:a.txt");
  await rm(join(source.path, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  expect(await importAndFetch(source.path)).toHaveLength(3);
  expect(await writer.readFile("acme/partial", "a.txt")).toBe("3");
});

test("a source that cannot be imported is refused with the reason", async () => {
  await expect(sandbox.importRepository(rig.folder)).rejects.toThrow("is not a git repository");
  await expect(sandbox.importRepository((await newSource("empty")).path)).rejects.toThrow("has no commit");
  await expect(sandbox.importRepository(join(rig.folder, "nowhere"))).rejects.toThrow("does not exist");
  const source = await newSource("whole");
  await source.commit("1");
  await source.run("config", "uploadpack.allowFilter", "true");
  await source.run("clone", "--no-checkout", "--filter=blob:none", `file://${source.path}`, "../blobless");
  await expect(sandbox.importRepository(join(rig.folder, "blobless"))).rejects.toThrow(/partial.* none of its files/);
});
