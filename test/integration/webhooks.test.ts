import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { isTaken } from "../../lib/server/webhooks/events.ts";
import { dumpDatabase } from "../support/database.ts";
import { postWebhook } from "../support/http.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ retry: { limit: 2, firstDelaySeconds: 1 } });
const REMEMBER = { body: `/ibid remember ${TIMEOUT_FACT.fact}`, path: "src/http.ts", line: 3 };

const post = (delivery, secret = stack.sandbox.app.webhookSecret) => postWebhook(stack.url, secret, delivery);
const stateOf = async (id) => (await stack.context.db.delivery.findUnique({ where: { id } }))?.state;

/** Does the work while GitHub sends nothing, and returns what it would have sent. */
async function withheld(work) {
  const repo = await stack.repository({ "README.md": "# Shop\n" });
  const number = await stack.pull(repo, { "src/http.ts": HTTP_FILE });
  await stack.settled();
  stack.sandbox.webhooks.hold();
  const writer = stack.github("writer");
  const comment = await writer.reviewComment(repo, number, REMEMBER);
  await work?.({ repo, number, writer, commentPath: `/repos/${repo}/pulls/comments/${comment.id}` });
  return { repo, number, deliveries: stack.sandbox.webhooks.release() };
}

test("only a good signature is acknowledged, and then the delivery is already stored", async () => {
  const delivery = { id: randomUUID(), event: "team", body: '{"action":"created"}' };
  expect([await post(delivery, "wrong"), await post(delivery, "development"), await post(delivery, "")]).toEqual([
    401, 401, 401,
  ]);
  expect(await stateOf(delivery.id)).toBeUndefined();
  expect(await post(delivery)).toBe(202);
  expect(await stateOf(delivery.id)).toBeDefined();
});

test("malformed and oversized bodies are refused, and events that Ibid does not take are let go", async () => {
  const statuses = [
    await post({ event: "push", body: "{nope" }),
    await post({ event: "push", body: "[]" }),
    await post({ event: "push", body: "{}", id: "" }),
    await post({ event: "push", body: Buffer.alloc(25 * 1024 * 1024 + 1, " ") }),
    await post({ event: "ping", body: "{}" }),
  ];
  expect(statuses).toEqual([400, 400, 400, 413, 202]);
});

test("every published example of the events that Ibid takes is handled or ignored without an error", async () => {
  const definitions = createRequire(import.meta.url)("@octokit/webhooks-examples");
  const deliveries = definitions.flatMap(({ name, examples }) =>
    examples
      .filter(({ action }) => isTaken(name, action))
      .map((example) => ({ id: randomUUID(), event: name, body: JSON.stringify(example) })),
  );
  // Once more as events of a repository that exists, with a command, so that the handlers run to their end.
  const {
    deliveries: [real],
  } = await withheld();
  const { installation, repository, sender, pull_request: pull } = JSON.parse(real.body);
  const commanding = (written) => written && { ...written, user: sender, body: "/ibid remember Examples are fine" };
  for (const { event, body } of [...deliveries]) {
    const example = JSON.parse(body);
    if (event === "github_app_authorization") continue;
    const adopted = {
      ...example,
      installation,
      repository,
      sender,
      comment: commanding(example.comment),
      review: commanding(example.review),
      merge_group: example.merge_group && { ...example.merge_group, head_sha: pull.head.sha, base_sha: pull.base.sha },
    };
    deliveries.push({ id: randomUUID(), event, body: JSON.stringify(adopted) });
  }
  stack.logLines.length = 0;
  for (const delivery of deliveries) expect(await post(delivery)).toBe(202);
  await stack.settled();
  const handled = await stack.context.db.delivery.count({
    where: { id: { in: deliveries.map(({ id }) => id) }, state: "handled" },
  });
  expect(stack.logLines.filter((line) => JSON.parse(line).level > 30)).toEqual([]);
  expect(handled).toBe(deliveries.length);
  expect(handled).toBeGreaterThan(150);
});

test("duplicates, under one id or many, give one fact and one reply", async () => {
  const {
    repo,
    number,
    deliveries: [delivery],
  } = await withheld();
  const copies = [...Array(5).fill(delivery), ...Array.from({ length: 5 }, () => ({ ...delivery, id: randomUUID() }))];
  expect(await Promise.all(copies.map((copy) => post(copy)))).toEqual(Array(10).fill(202));
  expect(await stack.replies(repo, number)).toEqual([expect.stringContaining("Remembered as")]);
  expect(await stack.list(repo)).toHaveLength(1);
});

test.each([
  [
    "an edit",
    ({ writer, commentPath }) => writer.request("PATCH", commentPath, { body: "/ibid remember Timeouts are 5" }),
    [["Timeouts are 5", "pending"]],
  ],
  ["a delete", ({ writer, commentPath }) => writer.request("DELETE", commentPath), []],
  [
    "a squash and a change of the value",
    async ({ repo, number, writer }) => {
      await writer.mergePull(repo, number, "squash");
      await stack.push(repo, { "src/http.ts": HTTP_FILE.replace("5", "30") });
    },
    [[TIMEOUT_FACT.fact, "stale"]],
  ],
])("a comment that arrives after %s ends as it would have in order", async (_, work, expected) => {
  const { repo, number, deliveries } = await withheld(work);
  for (const delivery of deliveries.reverse()) {
    await post(delivery);
    await stack.settled();
  }
  expect((await stack.list(repo)).map(({ fact, verification }) => [fact, verification])).toEqual(expected);
  expect(await stack.replies(repo, number)).toHaveLength(expected.length);
});

test("a comment that arrives after its statement was deleted does not bring it back", async () => {
  const {
    repo,
    deliveries: [delivery],
  } = await withheld();
  const payload = JSON.parse(delivery.body);
  payload.comment.updated_at = new Date(Date.now() - 60_000).toISOString();
  const { id } = await stack.store(repo, { ...TIMEOUT_FACT, ref: "change" });
  await stack.api("writer").delete(`/memories/${id}`);
  await post({ ...delivery, body: JSON.stringify(payload) });
  await stack.settled();
  expect(await stack.list(repo)).toEqual([]);
});

test("a job that meets a failing GitHub is tried again, and a reply whose answer was lost is not posted twice", async () => {
  const {
    repo,
    number,
    deliveries: [delivery],
  } = await withheld();
  stack.sandbox.faults.set({ kind: "failing", match: /GET .*\/pulls\/\d+$/, times: 3 });
  stack.sandbox.faults.set({ kind: "lost-response", match: /POST .*\/replies$/, times: 1 });
  await post(delivery);
  expect(await stack.replies(repo, number)).toHaveLength(1);
  expect(await stack.list(repo)).toHaveLength(1);
});

test("a body is encrypted while it waits and erased when given up, and a redelivery starts afresh", async () => {
  const {
    repo,
    deliveries: [delivery],
  } = await withheld();
  stack.sandbox.faults.set({ kind: "failing", match: /GET .*\/pulls\/\d+$/ });
  await post(delivery);
  expect(await dumpDatabase(stack.context.db)).not.toContain(Buffer.from("/ibid remember").toString("hex"));
  await eventually(async () => expect(await stateOf(delivery.id)).toBe("failed"));
  expect(await stack.context.db.delivery.count({ where: { sealedBody: { not: null } } })).toBe(0);
  expect(stack.logLines.join()).not.toContain(TIMEOUT_FACT.fact);

  stack.sandbox.faults.clear();
  await post(delivery);
  await stack.settled();
  expect(await stack.list(repo)).toHaveLength(1);
});

test("a large push is stored without its lists of files, and a large body that is not JSON is refused", async () => {
  const { deliveries } = await withheld(({ repo, writer }) => writer.push(repo, { files: { "a.ts": "" } }));
  const push = deliveries.find(({ event }) => event === "push");
  const commit = { added: Array.from({ length: 100_000 }, (_, index) => `src/generated/${index}.ts`) };
  const body = JSON.stringify({ ...JSON.parse(push.body), commits: [commit], head_commit: commit });
  const seal = vi.spyOn(stack.context.keyring, "seal");
  onTestFinished(() => seal.mockRestore());
  expect(await post({ ...push, body })).toBe(202);
  expect(JSON.parse(`${seal.mock.calls[0][0]}`)).toEqual({
    ...JSON.parse(push.body),
    commits: [],
    head_commit: { added: [] },
  });
  await stack.settled();
  expect(await stateOf(push.id)).toBe("handled");
  expect(await post({ event: "push", body: body.slice(0, -1) })).toBe(400);
});

test("a skipped event logs why, without its text", async () => {
  const { deliveries } = await withheld(({ repo, number, writer }) =>
    writer.request("POST", `/repos/${repo}/issues/${number}/comments`, { body: "Just chatting" }),
  );
  const chat = deliveries.find(({ event }) => event === "issue_comment");
  await post(chat);
  await stack.settled();
  expect(stack.logLines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ deliveryId: chat.id, event: "issue_comment", reason: "the comment has no command" }),
  );
  expect(stack.logLines.join("")).not.toContain("Just chatting");
});
