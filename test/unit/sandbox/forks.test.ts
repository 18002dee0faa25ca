import { expect, test } from "vitest";
import { statusOf, withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, writer, reader } = rig;
const bot = withToken(sandbox, await rig.installationToken("acme"));

test("whoever can read a repository gets one fork of it, with its branches and without its pull requests", async () => {
  const { repo } = await rig.newPull();
  expect(await statusOf(sandbox.as("solo"), `POST /repos/${repo}/forks`)).toBe(404);
  expect(await statusOf(reader, `POST /repos/${repo}/forks`, { organization: "globex" })).toBe(403);
  const { status, body } = await reader.request("POST", `/repos/${repo}/forks`);
  expect([status, body]).toMatchObject([202, { fork: true, private: true, owner: { login: "reader" } }]);
  expect(await reader.fork(repo)).toBe(body.full_name);
  expect(await reader.readFile(body.full_name, "a.txt", "topic/one")).toBe("one\n2\nthree\n");
  expect((await reader.request("GET", `/repos/${body.full_name}/pulls`)).body).toEqual([]);
});

test("a pull request's ref follows the fork's branch and outlives the fork", async () => {
  const repo = await rig.newRepository();
  await expect(reader.openPull(repo, { head: "reader:main" })).rejects.toThrow("422");
  const fork = await reader.fork(repo);
  await reader.push(fork, { files: { b: "1" } });
  await reader.openPull(repo, { head: "reader:main" });
  const [synchronized] = await rig.webhooksOf(() => reader.push(fork, { files: { b: "2" } }));
  expect(synchronized).toMatchObject({
    name: "pull_request.synchronize",
    payload: { pull_request: { head: { label: "reader:main", repo: { full_name: fork } } } },
  });
  const head = synchronized?.payload.after;
  const run = await bot.request("POST", `/repos/${repo}/check-runs`, { name: "Ibid", head_sha: head });
  expect(run.body.pull_requests).toEqual([]);

  expect(await rig.webhooksOf(() => reader.request("DELETE", `/repos/${fork}`))).toMatchObject([
    { name: "pull_request.closed", payload: { pull_request: { merged: false, head: { sha: head, repo: null } } } },
  ]);
  expect(await writer.readFile(repo, "b", "refs/pull/1/head")).toBe("2");
});
