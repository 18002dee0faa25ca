import { expect, test } from "vitest";
import { checkSteps, listed, RAISED } from "../support/checks.ts";
import { postWebhook } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ retry: { limit: 3, firstDelaySeconds: 1 } });
const { writer, edit, changing } = checkSteps(stack);

const enqueue = (repo, number, method?) => stack.sandbox.admin.enqueuePull("writer", repo, number, method);
const post = (delivery) => postWebhook(stack.url, stack.sandbox.app.webhookSecret, delivery);

async function advance(repo) {
  await stack.settled();
  return stack.sandbox.admin.advanceQueue("writer", repo, "Ibid");
}

async function runsOn(repo, { head }) {
  await stack.settled();
  const { body } = await writer().request("GET", `/repos/${repo}/commits/${head.sha}/check-runs?filter=all`);
  return body.check_runs.map(({ conclusion, output }) => ({ conclusion, ...output }));
}

test("each group in a merge queue is judged by its own pull request's changes", async () => {
  const { repo, fact, number } = await changing(RAISED);
  await stack.policy(repo, { checkConclusion: "failure" });
  const harmless = await stack.pull(repo, { "a.txt": "a\n" }, "harmless");
  const [first, second] = [await enqueue(repo, number), await enqueue(repo, harmless)];
  const [run] = await runsOn(repo, first);
  expect([run.conclusion, listed(run, "Made stale")]).toEqual(["failure", [fact.id]]);
  expect(await runsOn(repo, second)).toMatchObject([{ conclusion: "success" }]);
  expect([await advance(repo), await advance(repo)]).toEqual([false, true]);
  expect(await writer().readFile(repo, "src/http.ts")).toContain("= 5");
});

test.each(["merge", "squash", "rebase"])("a fact corrected at the head passes a queue that uses %s", async (method) => {
  const { repo, fact, number, ref, check } = await changing(RAISED);
  await stack.policy(repo, { checkConclusion: "failure" });
  await edit(fact.id, { fact: "The API timeout is 30 seconds", ref });
  await stack.push(repo, { "a.txt": "main moves on\n" });
  expect((await check()).conclusion).toBe("success");
  expect(await runsOn(repo, await enqueue(repo, number, method))).toMatchObject([{ conclusion: "success" }]);
  expect(await advance(repo)).toBe(true);
  await stack.settled();
  expect((await stack.recall(repo)).facts).toMatchObject([{ fact: "The API timeout is 30 seconds" }]);
});

test("code that a comment on the pull request cites does not count against its group", async () => {
  const repo = await stack.repository();
  const number = await stack.pull(repo, { "a.txt": "a\n" });
  await writer().issueComment(repo, number, `/ibid remember ${TIMEOUT_FACT.fact}, see src/http.ts:3`);
  await stack.settled();
  expect(await stack.list(repo)).toHaveLength(1);
  await stack.push(repo, RAISED, { branch: "change" });
  expect((await stack.check(repo, number)).conclusion).toBe("success");
  expect(await runsOn(repo, await enqueue(repo, number))).toMatchObject([{ conclusion: "success" }]);
});

test("with facts off, a failed check turns skipped, and the queue merges", async () => {
  const { repo, number, check } = await changing(RAISED);
  await stack.policy(repo, { checkConclusion: "failure" });
  expect((await check()).conclusion).toBe("failure");
  await stack.policy(repo, { facts: false });
  const skipped = { conclusion: "skipped", title: "Facts are turned off for this repository" };
  expect(await check()).toMatchObject(skipped);
  expect(await runsOn(repo, await enqueue(repo, number))).toMatchObject([skipped]);
  expect(await advance(repo)).toBe(true);
});

test("a group with an unknown branch name is skipped, and one that is gone is given up", async () => {
  const { repo, number } = await changing(RAISED);
  stack.sandbox.webhooks.hold();
  const group = await enqueue(repo, number);
  const delivery = stack.sandbox.webhooks.release().find(({ event }) => event === "merge_group");
  await post({ ...delivery, body: delivery.body.replace("/pr-", "/group-") });
  expect(await runsOn(repo, group)).toMatchObject([{ conclusion: "skipped" }]);

  await post({ ...delivery, id: "gone", body: delivery.body.replaceAll(group.head.sha, "1".repeat(40)) });
  await stack.settled();
  expect((await stack.as("enterprise-owner").listFailedJobs({})).items).toEqual([]);
});

test("a pull request that Ibid never saw opened is checked at its next event", async () => {
  stack.sandbox.webhooks.hold();
  const { check } = await changing(RAISED);
  const opened = stack.sandbox.webhooks.release().find(({ event }) => event === "pull_request");
  await post({ ...opened, body: opened.body.replace('"opened"', '"ready_for_review"') });
  expect((await check()).conclusion).toBe("neutral");
});
