import { expect, test } from "vitest";
import { connectToGitHub } from "../../../lib/github/gateway.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();

test("only the older API version has merge_commit_sha, and an unknown version is refused", async () => {
  const { repo } = await rig.newPull();
  const get = (version = undefined) =>
    fetch(`${rig.sandbox.apiUrl}/repos/${repo}/pulls/1`, {
      headers: {
        authorization: `Bearer ${rig.sandbox.users.writer.token}`,
        ...(version && { "x-github-api-version": version }),
      },
    });

  expect(await (await get("2022-11-28")).json()).toHaveProperty("merge_commit_sha");
  for (const version of ["2026-03-10", undefined]) {
    const pull = await (await get(version)).json();
    expect(pull.number).toBe(1);
    expect(pull).not.toHaveProperty("merge_commit_sha");
  }
  expect((await get("2020-01-01")).status).toBe(400);
});

test("Ibid learns the commit that merged a pull request", async () => {
  const { repo } = await rig.newPull();
  await rig.writer.mergePull(repo, 1);
  const { sha } = (await rig.writer.request("GET", `/repos/${repo}/commits/main`)).body;
  const installationId = BigInt((await rig.app.request("GET", `/repos/${repo}/installation`)).body.id);
  const [owner, name] = repo.split("/");
  const { github } = await connectToGitHub(rig.sandbox.app, rig.sandbox.apiUrl);

  expect(await github.pull({ installationId, owner, name }, 1)).toMatchObject({ mergeCommit: sha });
});
