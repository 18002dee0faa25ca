import { expect, test } from "vitest";
import { statusOf, withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, writer, reader } = rig;
const bot = withToken(sandbox, await rig.installationToken("acme"));

test.each([
  ["merge", 2],
  ["squash", 1],
  ["rebase", 1],
] as const)("a %s makes a new commit that holds both sides", async (method, parents) => {
  const { repo, head } = await rig.newPull();
  const base = await writer.push(repo, { files: { "b.txt": "b" } });
  await expect(reader.mergePull(repo, 1, method)).rejects.toThrow("403");
  const [closed, push] = await rig.webhooksOf(() => writer.mergePull(repo, 1, method));

  const commit = (await writer.request("GET", `/repos/${repo}/commits/main`)).body;
  expect(commit.parents).toMatchObject([{ sha: base }, { sha: head }].slice(0, parents));
  expect(closed?.payload.pull_request).toMatchObject({
    merged: true,
    merge_commit_sha: commit.sha,
    base: { sha: base },
  });
  expect(push?.payload).toMatchObject({ ref: "refs/heads/main", before: base, after: commit.sha, forced: false });
  expect(await writer.readFile(repo, "a.txt")).toBe("one\n2\nthree\n");
  expect(await writer.readFile(repo, "b.txt")).toBe("b");
});

test("a conflict refuses every kind of merge until the branch is restarted", async () => {
  const { repo } = await rig.newPull();
  await writer.push(repo, { files: { "a.txt": "one\nII\nthree\n" } });
  for (const method of ["merge", "squash", "rebase"] as const) {
    await expect(writer.mergePull(repo, 1, method)).rejects.toThrow("405");
  }
  const restart = () =>
    writer.push(repo, { branch: "topic/one", from: "main", force: true, files: { "a.txt": null, 'é "b"': "" } });
  expect(await rig.webhooksOf(restart)).toMatchObject([
    { name: "push", payload: { forced: true, head_commit: { added: ['é "b"'], removed: ["a.txt"] } } },
    { name: "pull_request.synchronize" },
  ]);
  await writer.mergePull(repo, 1, "squash");
});

test("a pull request's ref follows its branch, outlives it, and cannot be pushed", async () => {
  const { repo, head: first } = await rig.newPull();
  const head = await writer.push(repo, { branch: "topic/one", files: { b: "" } });
  expect(await rig.webhooksOf(() => writer.deleteBranch(repo, "topic/one"))).toMatchObject([
    { name: "push", payload: { deleted: true } },
    { name: "pull_request.closed", payload: { pull_request: { merged: false } } },
  ]);
  const git = await rig.localGit(repo);
  expect(await git("ls-remote", "origin", "refs/pull/1/head")).toContain(head);
  await git("fetch", "origin", first);
  await expect(git("push", "--force", "origin", `${first}:refs/pull/1/head`)).rejects.toThrow("hidden ref");
  await git("push", "origin", `${first}:refs/heads/topic/one`);
  const [reopened] = await rig.webhooksOf(() => writer.request("PATCH", `/repos/${repo}/pulls/1`, { state: "open" }));
  expect(reopened).toMatchObject({
    name: "pull_request.reopened",
    payload: { pull_request: { head: { sha: first } } },
  });
});

test("a review comment stands on an existing line of a changed file, and moves or is outdated with it", async () => {
  const { repo, head } = await rig.newPull();
  const comment = (place: object) => writer.reviewComment(repo, 1, { body: "Why?", path: "a.txt", ...place });
  for (const place of [{ line: 4 }, { line: 1, path: "b.txt" }, { line: 1, startLine: 2 }]) {
    await expect(comment(place)).rejects.toThrow("422");
  }
  expect(await comment({ line: 2, startLine: 1 })).toMatchObject({ diff_hunk: "@@ -1,2 +1,2 @@\n one\n-two\n+2" });
  await comment({ line: 3 });
  await comment({});
  await writer.push(repo, { branch: "topic/one", files: { "a.txt": "zero\none\nII\nthree\n" } });
  expect(await writer.listReviewComments(repo, 1)).toMatchObject([
    { line: null, original_start_line: 1, original_line: 2, original_commit_id: head },
    { line: 4, start_line: null, original_line: 3 },
    { line: null, subject_type: "file" },
  ]);
});

test("the App can reply before it acknowledges a comment, and hears its own reply", async () => {
  const { repo } = await rig.newPull();
  const [command, reply] = await rig.webhooksOf(() =>
    writer.reviewComment(repo, 1, { body: "/ibid help", path: "a.txt", line: 2 }),
  );
  expect(command?.payload).toMatchObject({ enterprise: { slug: "acme-corp" }, organization: { login: "acme" } });
  expect(reply?.payload.comment).toMatchObject({
    user: { login: `${sandbox.app.slug}[bot]`, type: "Bot" },
    in_reply_to_id: command?.payload.comment.id,
  });
  expect(await rig.webhooksOf(() => reader.review(repo, 1, "Fine"))).toMatchObject([
    { name: "pull_request_review.submitted", payload: { review: { body: "Fine", state: "commented" } } },
  ]);
});

test("only its author or a writer changes a comment", async () => {
  const { repo } = await rig.newPull();
  const path = `/repos/${repo}/issues/comments/${(await reader.issueComment(repo, 1, "First")).id}`;
  expect(await statusOf(sandbox.as("enterprise-owner"), `PATCH ${path}`, { body: "No" })).toBe(403);
  expect(await statusOf(bot, `DELETE ${path}`)).toBe(403);
  const [edited] = await rig.webhooksOf(() => writer.request("PATCH", path, { body: "Second" }));
  expect(edited?.payload).toMatchObject({ changes: { body: { from: "First" } }, sender: { login: "writer" } });
  expect(await statusOf(reader, `DELETE ${path}`)).toBe(204);
  expect(await reader.listIssueComments(repo, 1)).toEqual([]);
});

test("only the App writes check runs, and an update appends at most 50 annotations", async () => {
  const { repo, head } = await rig.newPull();
  const annotation = { path: "a.txt", start_line: 1, end_line: 1, annotation_level: "notice", message: "Here" };
  const output = (count: number) => ({ title: "Title", summary: "", annotations: Array(count).fill(annotation) });
  const run = { name: "Ibid", head_sha: head, output: output(50) };
  expect(await statusOf(writer, `POST /repos/${repo}/check-runs`, run)).toBe(403);
  const update = `PATCH /repos/${repo}/check-runs/${(await bot.request("POST", `/repos/${repo}/check-runs`, run)).body.id}`;
  expect(await statusOf(bot, update, { output: output(51) })).toBe(422);
  expect(await statusOf(bot, update, { output: output(1), conclusion: "neutral" })).toBe(200);
  expect((await reader.request("GET", `/repos/${repo}/commits/topic/one/check-runs`)).body.check_runs).toMatchObject([
    { status: "completed", conclusion: "neutral", output: { annotations_count: 51 } },
  ]);
});
