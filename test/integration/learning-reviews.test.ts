import { expect, test } from "vitest";
import { triage } from "../../lib/learning/reviews/triage.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { RULE, reviewing } from "../support/reviews.ts";
import { eventually, useStack } from "../support/stack.ts";

const stack = useStack();
const { reviewed, queue, decide } = reviewing(stack);

const RESTATED = "Always use the shared httpClient instead of calling fetch directly.";
const recalled = async (repo) => (await stack.recall(repo)).facts.map(({ fact }) => fact);
const backfill = async (repo) => (await stack.api("writer").get(`/repos/${repo}/backfill`)).body;

test("a rule in a review becomes a suggestion, gains confidence from what follows, and is served once approved", async () => {
  const repo = await stack.repository();
  const pull = await reviewed(repo, `@writer nit: ${RULE}`);
  const [first] = await queue(repo);
  expect(first).toMatchObject({
    state: "suggested",
    author: "repo-admin",
    fact: expect.stringMatching(/^[^@:]*shared httpClient instead of fetch\.$/),
    source: { url: pull.comment.html_url },
    citations: [
      { path: pull.path, lineStart: 3 },
      { text: expect.stringContaining(RULE), url: pull.comment.html_url },
    ],
    comments: [{ author: "repo-admin", outcome: "open", linesChanged: false }],
  });
  const check = await stack.check(repo, pull.number);
  expect([check.title, check.conclusion]).toEqual(["No fact left stale, 1 suggestion", "success"]);
  expect(check.summary).toContain(`/repos/${repo}/suggestions)`);
  expect(check.summary).toContain(first.url);
  expect(await stack.replies(repo, pull.number)).toEqual([]);

  await pull.fix();
  await pull.merge();
  const [merged] = await queue(repo);
  expect(merged).toMatchObject({ verification: "verified", comments: [{ outcome: "merged", linesChanged: true }] });
  expect(merged.excerpts[0].lines[0]).toContain("httpClient.get");
  expect(merged.confidence).toBeGreaterThan(first.confidence);
  expect(await recalled(repo)).toEqual([]);
  expect(await decide(repo, "approve", [first.id])).toEqual({ approved: 1, refused: [] });
  expect(await recalled(repo)).toEqual([first.fact]);
  expect(await stack.context.db.reviewComment.count({ where: { sealedComment: { not: null } } })).toBe(0);
});

test("chatter, readers, quotes, secrets and sensitive files teach nothing, but the text of a review does", async () => {
  const repo = await stack.repository();
  const { number, path } = await reviewed(repo, RULE, "reader");
  await stack.push(repo, { ".env": "PORT=1\n" }, { branch: path.slice(4, -3) });
  const admin = stack.github("repo-admin");
  for (const body of ["LGTM, thanks!", "Why is this needed?", `> ${RULE}\n\nSure?`, `${RULE} Try ${fakeGitHubToken()}`])
    await admin.reviewComment(repo, number, { body, path, line: 3 });
  await admin.reviewComment(repo, number, { body: RULE, path: ".env", line: 1 });
  expect(await queue(repo)).toEqual([]);
  await admin.review(repo, number, RULE);
  expect(await queue(repo)).toMatchObject([{ verification: "unanchored", comments: [{ linesChanged: null }] }]);
});

test("it takes a different writer on a different pull request to make a suggestion active", async () => {
  const repo = await stack.repository();
  const first = await reviewed(repo, RULE);
  await first.fix();
  await first.merge();
  await stack.github("two-orgs").review(repo, first.number, RULE);
  await reviewed(repo, "Never use the shared httpClient; always call fetch directly.", "writer");
  const suggestions = await queue(repo);
  expect(suggestions.map(({ comments }) => comments.length)).toEqual([2, 1]);
  expect(suggestions[1].rivals).toMatchObject([{ id: suggestions[0].id, relation: "contradiction" }]);
  expect(await recalled(repo)).toEqual([]);

  await reviewed(repo, RESTATED, "writer");
  expect(await queue(repo)).toHaveLength(1);
  expect(await recalled(repo)).toEqual([suggestions[0].fact]);
  const [latest] = (await stack.api("writer").get(`/repos/${repo}/activity`)).body.items;
  expect(latest).toMatchObject({ kind: "updated", why: expect.stringContaining("writer, a second writer") });
});

test("saying it twice, or where approval is required, approves nothing; nor may its own author approve it there", async () => {
  const repo = await stack.repository();
  await reviewed(repo, RULE, "writer");
  await reviewed(repo, RULE, "writer");
  expect(await queue(repo)).toHaveLength(1);
  await stack.policy(repo, { requireApproval: true });
  await reviewed(repo, RULE, "two-orgs");
  const [{ id, comments }] = await queue(repo);
  expect(comments).toHaveLength(3);
  expect(await decide(repo, "approve", [id])).toMatchObject({ approved: 0, refused: [{ id, code: "forbidden" }] });
  expect(await decide(repo, "approve", [id], "repo-admin")).toMatchObject({ approved: 1 });
});

test("a comment is no evidence for a suggestion that a person has turned round", async () => {
  const repo = await stack.repository();
  await reviewed(repo, RULE);
  const [{ id }] = await queue(repo);
  await stack.api("writer").patch(`/memories/${id}`, { fact: "Never use the shared httpClient." });
  await reviewed(repo, RULE, "two-orgs");
  expect((await queue(repo)).map(({ comments }) => comments.length)).toEqual([1, 1]);
});

test("a rejected suggestion does not return: not edited, said again, nor read again", async () => {
  const [repo, other] = [await stack.repository(), await stack.repository()];
  const pull = await reviewed(repo, RULE);
  await pull.merge();
  const [{ id }] = await queue(repo);
  expect(await decide(other, "reject", [id])).toEqual({ rejected: 0, skipped: [{ id, state: "deleted" }] });
  expect(await decide(repo, "reject", [id])).toEqual({ rejected: 1 });
  await pull.edit(`${RULE} It retries for us.`);
  await reviewed(repo, `nit: ${RULE.toLowerCase().replace("httpclient", "httpClient")}`, "writer");
  await stack.api("writer").post(`/repos/${repo}/backfill`, {});
  await reviewed(other, RULE);
  expect([await queue(repo), (await queue(other)).length]).toEqual([[], 1]);
});

test("a suggestion follows its comment's edits and deletion, in whatever order their events come", async () => {
  const repo = await stack.repository();
  const pull = await reviewed(repo, RULE);
  const [{ id }] = await queue(repo);
  await pull.edit(`Thanks! ${RULE}`);
  expect(await queue(repo)).toMatchObject([
    { id, citations: [{ type: "file" }, { text: expect.stringContaining("Thanks") }] },
  ]);
  await pull.edit("We never log access tokens.");
  expect((await queue(repo)).map(({ fact }) => fact)).toEqual([expect.stringContaining("log access tokens")]);
  await pull.remove();
  expect(await queue(repo)).toEqual([]);

  const insisted = await reviewed(repo, RULE);
  const [{ fact }] = await queue(repo);
  await insisted.edit(`/ibid remember ${fact}`);
  expect([await queue(repo), await stack.list(repo)]).toMatchObject([[], [{ fact, state: "active" }]]);

  stack.sandbox.webhooks.hold();
  const late = await reviewed(repo, "We always prefer named exports.");
  await late.remove();
  for (const event of stack.sandbox.webhooks.release().toReversed()) await stack.sandbox.webhooks.send(event);
  expect(await queue(repo)).toEqual([]);
});

test("a backfill reads merged pull requests only, waits for the rate limit, and resumes after a fault", async () => {
  const repo = await stack.repository();
  // A first backfill that finds learning off would begin again by itself once it is on.
  await stack.settled();
  await stack.policy(repo, { learning: false });
  const rules = [RULE, "We never log access tokens.", "We always prefer named exports."];
  for (const rule of rules) await (await reviewed(repo, rule)).merge();
  await stack.github("writer").closePull(repo, (await reviewed(repo, "We never use default parameters.")).number);
  expect((await stack.api("writer").post(`/repos/${repo}/backfill`, {})).body.code).toBe("policy_blocked");
  await stack.settled();
  await stack.policy(repo, { learning: true });
  expect(await queue(repo)).toEqual([]);

  const budget = stack.sandbox.admin.budgetOf("acme");
  Object.assign(budget, { limit: 100, windowSeconds: 2, used: 60, reset: Math.ceil(Date.now() / 1000) + 2 });
  stack.sandbox.faults.set({ kind: "failing", match: /pulls\/2\/comments/, times: 3 });
  stack.sandbox.faults.set({ kind: "rate-limited", match: /pulls\/3\/reviews/, times: 1 });
  const started = await stack.api("writer").post(`/repos/${repo}/backfill`, { pulls: 2 });
  expect(started.status).toBe(202);
  await eventually(async () => expect(await backfill(repo)).toMatchObject({ state: "paused", total: null }));
  expect(await queue(repo)).toHaveLength(2);
  expect([await backfill(repo), budget.refused]).toMatchObject([{ state: "done", done: 2, total: 2, suggested: 2 }, 0]);
  stack.sandbox.admin.resetRateLimits();

  await stack.sandbox.admin.uninstall("acme");
  await stack.settled();
  await stack.sandbox.admin.install("acme");
  expect(await queue(repo)).toHaveLength(3);
  expect(await backfill(repo)).toMatchObject({ state: "done", wanted: 200, done: 3, suggested: 1 });
});

test("a model words and judges, but approves nothing, and the classifier carries on without it", async () => {
  const repo = await stack.repository();
  const model = await stack.allowModel();
  await reviewed(repo, RULE);
  expect([await queue(repo), model.requests.length]).toEqual([[], 1]);

  const worded = "Send requests through httpClient, never through fetch.";
  model.answer({ durable: true, fact: worded, subject: "http", paths: [] });
  await reviewed(repo, RULE);
  const [suggestion] = await queue(repo);
  expect(suggestion).toMatchObject({ fact: worded, source: { model: expect.any(String) } });
  model.answer({ durable: true, fact: "Whatever it takes", subject: "http", paths: [], sameAs: 1 });
  await reviewed(repo, "We always retry requests that time out, as httpClient does.", "writer");
  expect(await queue(repo)).toMatchObject([{ id: suggestion.id, fact: worded, comments: [{}, {}] }]);

  await reviewed(repo, RULE, "two-orgs");
  expect(await queue(repo)).toEqual([]);
  expect(await stack.get(suggestion.id)).toMatchObject({ state: "active", fact: triage({ body: RULE }).rule.fact });

  model.fail();
  await reviewed(repo, "We never log access tokens.");
  expect(await queue(repo)).toMatchObject([{ source: expect.not.objectContaining({ model: expect.anything() }) }]);
});
