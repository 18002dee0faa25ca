import { expect, test } from "vitest";
import { dumpDatabase } from "../support/database.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const REMEMBER = `/ibid remember ${TIMEOUT_FACT.fact}`;

async function openPull(options) {
  const repo = await stack.repository({ "README.md": "# Shop\nCall the API.\n" }, options);
  const number = await stack.pull(repo, { "src/http.ts": HTTP_FILE });
  const settle = async (work) => (await Promise.all([await work, stack.settled()]))[0];
  const change = (method) => (login, comment, body?) =>
    settle(stack.github(login).request(method, `/repos/${repo}/pulls/comments/${comment.id}`, body && { body }));
  return {
    repo,
    number,
    onLine: (login, body) =>
      settle(stack.github(login).reviewComment(repo, number, { body, path: "src/http.ts", line: 3 })),
    say: (login, body) => settle(stack.github(login).issueComment(repo, number, body)),
    edit: change("PATCH"),
    remove: change("DELETE"),
    replies: () => stack.replies(repo, number),
    texts: async () => (await stack.list(repo)).map(({ fact }) => fact),
  };
}

test("a reader's command stores nothing and is told why; a writer's is stored", async () => {
  const pull = await openPull();
  await pull.onLine("reader", REMEMBER);
  expect(await pull.texts()).toEqual([]);
  expect(await pull.replies()).toEqual([expect.stringContaining("You need write access")]);
  await pull.onLine("writer", REMEMBER);
  expect(await pull.texts()).toEqual([TIMEOUT_FACT.fact]);
});

test("a stranger on a public repository gets no reply, and neither does quoted text", async () => {
  const pull = await openPull({ private: false });
  await pull.say("solo", REMEMBER);
  await pull.say("solo", "/ibid help");
  await pull.say("writer", `> ${REMEMBER}\n\nNo.`);
  expect([await pull.texts(), await pull.replies()]).toEqual([[], []]);
  await pull.say("reader", "/ibid help");
  expect(await pull.replies()).toEqual([expect.stringContaining("/ibid remember TEXT")]);
});

test("a review and a pull request comment teach too, citing the places that they name", async () => {
  const pull = await openPull();
  await stack.github("writer").review(pull.repo, pull.number, "/ibid remember Develop against localhost:3000");
  const head = await stack.push(pull.repo, { "b.txt": "b\n" });
  await pull.say(
    "writer",
    `/ibid remember Timeouts are in src/http.ts:3, as ${stack.sandbox.url}/${pull.repo}/blob/${head}/README.md#L2 says`,
  );
  const cited = (await stack.list(pull.repo, "ref=change")).map(({ citations }) =>
    citations.map(({ path }) => path ?? "quote"),
  );
  expect(cited).toEqual([["src/http.ts", "README.md", "quote"], ["quote"]]);
  await pull.say("writer", "/ibid remember Retries are in src/missing.ts:4");
  expect((await pull.replies()).at(-1)).toContain("src/missing.ts:4 was not found");
});

test("editing the comment edits its fact and its one reply; deleting it deletes the fact", async () => {
  const pull = await openPull();
  const comment = await pull.onLine("writer", `${REMEMBER}, see README.md:1`);
  const [{ id }] = await stack.list(pull.repo);
  await pull.edit("repo-admin", comment, "/ibid remember The API timeout is 5 s, see README.md:2");
  const edited = await stack.get(id, "change");
  expect(edited).toMatchObject({ fact: "The API timeout is 5 s, see README.md:2", verification: "verified" });
  expect(edited.citations.map(({ lineStart }) => lineStart)).toEqual([3, 2, undefined]);
  expect(await pull.replies()).toHaveLength(1);
  await pull.remove("writer", comment);
  expect(await pull.texts()).toEqual([]);
});

test("an edit that leaves the command alone keeps someone's correction, and one that removes it says how to forget", async () => {
  const pull = await openPull();
  const comment = await pull.onLine("writer", `${REMEMBER}\n/ibid remember A second rule`);
  expect(await pull.replies()).toEqual([expect.stringContaining("Only a comment's first command")]);
  const [{ id }] = await stack.list(pull.repo);
  await stack.api("repo-admin").patch(`/memories/${id}`, { fact: "Calls to the API time out after 5 seconds" });
  await pull.edit("writer", comment, `${REMEMBER}\n\nThanks!`);
  await pull.edit("writer", comment, "Never mind.");
  expect(await pull.texts()).toEqual(["Calls to the API time out after 5 seconds"]);
  expect(await pull.replies()).toEqual([expect.stringContaining(`/ibid forget ${id}`)]);
});

test("a fact that someone else upvoted outlives its comment", async () => {
  const pull = await openPull();
  const comment = await pull.onLine("writer", REMEMBER);
  const repeat = await pull.onLine("repo-admin", REMEMBER);
  expect((await pull.replies())[1]).toContain("Already remembered");
  await pull.remove("repo-admin", repeat);
  await pull.remove("writer", comment);
  expect(await pull.texts()).toEqual([TIMEOUT_FACT.fact]);
});

test("a writer's edit of a reader's command teaches nothing", async () => {
  const pull = await openPull();
  await pull.edit("writer", await pull.onLine("reader", REMEMBER), `${REMEMBER}.`);
  expect(await pull.texts()).toEqual([]);
});

test("a deleted fact does not return with an edit of its comment, but can be taught again", async () => {
  const pull = await openPull();
  const comment = await pull.onLine("writer", REMEMBER);
  await pull.say("writer", `/ibid forget ${(await stack.list(pull.repo))[0].id}`);
  await pull.edit("writer", comment, `${REMEMBER}.`);
  expect(await pull.texts()).toEqual([]);
  expect(await dumpDatabase(stack.context.db)).not.toContain(`${pull.repo}/pull`);
  await pull.onLine("writer", REMEMBER);
  expect(await pull.texts()).toEqual([TIMEOUT_FACT.fact]);
});

test("a secret is refused, reaches no table, log or reply, and the corrected comment is stored", async () => {
  const [pull, token] = [await openPull(), fakeGitHubToken()];
  const comment = await pull.onLine("writer", `/ibid remember Deploy with ${token}`);
  const replies = await pull.replies();
  expect(replies).toEqual([expect.stringContaining("holds a GitHub token")]);
  expect([replies, stack.logLines, await dumpDatabase(stack.context.db)].join()).not.toContain(token);
  expect(await stack.context.db.delivery.count({ where: { sealedBody: { not: null } } })).toBe(0);
  await pull.edit("writer", comment, "/ibid remember Deploy with the token in GH_TOKEN");
  expect(await pull.replies()).toEqual([expect.stringContaining("Remembered as")]);
});

test("an id resolves within the repository only, and for writers only", async () => {
  const [pull, elsewhere] = [await openPull(), await stack.repository()];
  const foreign = await stack.store(elsewhere, TIMEOUT_FACT);
  const own = await stack.store(pull.repo, { ...TIMEOUT_FACT, ref: "change" });
  await pull.say("writer", `/ibid forget ${foreign.id}`);
  await pull.say("writer", `/ibid confirm ${foreign.id}`);
  await pull.say("reader", `/ibid forget ${own.id}`);
  await pull.say("writer", `/ibid confirm ${own.id}`);
  expect(await pull.replies()).toEqual(
    ["No such memory", "No such memory", "write access", "Confirmed"].map((words) => expect.stringContaining(words)),
  );
  expect([await stack.list(elsewhere), await pull.texts()].map(({ length }) => length)).toEqual([1, 1]);
});

test("commands take short ids, several on a line, and ask for a missing one", async () => {
  const pull = await openPull();
  const ids = [];
  for (const fact of ["Tabs indent", "Releases are signed", "Money is in cents", "Logs rotate"])
    ids.push((await stack.store(pull.repo, { fact, citations: 'User input: "so"' }, "repo-admin")).id);
  const [a, b, c, d] = ids;
  await pull.say("writer", `/ibid confirm ${a.slice(0, 8)}, ${b} /ibid confirm ${c} but not ${d}`);
  await pull.say("writer", "/ibid confirm");
  await pull.say("writer", `/ibid forget ${d.slice(0, 8)}`);
  const [confirmed, bare] = await pull.replies();
  expect(ids.map((id) => confirmed.includes(id))).toEqual([true, true, true, false]);
  expect(bare).toContain("id after the command");
  expect(await pull.texts()).toHaveLength(3);
});

test("each confirm line of a comment runs once, and one reply tells every outcome", async () => {
  const pull = await openPull();
  const store = async (fact) =>
    (await stack.store(pull.repo, { fact, citations: 'User input: "so"' }, "repo-admin")).id;
  const ids = [await store("Tabs indent"), await store("Releases are signed"), await store("Money is in cents")];
  const votes = () =>
    stack.context.db.vote.findMany({ where: { memoryId: { in: ids } }, orderBy: { memoryId: "asc" } });
  const linesFor = (...some) => some.map((id) => `/ibid confirm ${id}`).join("\n");
  const outcomes = async () => (await pull.replies()).map((reply) => reply.match(/Confirmed|No such memory/g));

  const comment = await pull.onLine("writer", linesFor(ids[0], "typo", ids[1], ids[0]));
  expect(await outcomes()).toEqual([["Confirmed", "No such memory", "Confirmed"]]);
  const before = await votes();
  expect(before).toHaveLength(5);

  await pull.edit("writer", comment, linesFor(ids[0], ids[2], ids[1]));
  expect(await outcomes()).toEqual([["Confirmed", "Confirmed", "Confirmed"]]);
  const after = await votes();
  expect([after.length, after]).toEqual([6, expect.arrayContaining(before)]);

  await pull.say("org-owner", `${REMEMBER}\n${linesFor(ids[0])}\n/ibid forget ${ids[1]}`);
  expect((await pull.replies()).at(-1)).toMatch(/^Remembered as.*Confirmed.*Only a comment's first/s);
  await pull.say("reader", linesFor(...ids));
  expect((await pull.replies()).at(-1)).toMatch(/^Nothing was changed. You need write access/);
  await pull.say("writer", linesFor(...Array.from({ length: 50 }, (_, n) => `no-${n}`), ids[0]));
  expect((await pull.replies()).at(-1)).toMatch(/no-49.*\n\nOnly the first 50 lines were run/);
  expect(await votes()).toHaveLength(7);
});

test("a delete says what it brought back, and Activity counts it in plain words", async () => {
  const pull = await openPull();
  const store = (fact, replaces?) => stack.store(pull.repo, { fact, citations: 'User input: "so"', replaces });
  const npm = await store("Install with npm");
  const yarn = await store("Install with yarn", npm.id);
  const [pnpm, bun] = [await store("Install with pnpm", yarn.id), await store("Install with bun", yarn.id)];
  const restoredBy = async (...facts) =>
    (
      await stack
        .as("writer")
        .previewRestored({ type: "repository", name: pull.repo }, { ids: facts.map(({ id }) => id) })
    ).map(({ id }) => id);
  expect([await restoredBy(yarn), await restoredBy(bun), await restoredBy(bun, pnpm, yarn)]).toEqual([
    [],
    [],
    [npm.id],
  ]);

  await stack.api("writer").delete(`/memories/${bun.id}`);
  await pull.say("writer", `/ibid forget ${pnpm.id}`);
  expect(await pull.replies()).toEqual([expect.stringContaining(`active again: [${yarn.id}]`)]);
  const forgotten = await stack.api("writer").post(`/memories/${yarn.id}/forget`);
  expect(forgotten.body).toEqual({ outcome: "deleted", restored: [npm.id] });
  await stack.api("writer").patch(`/memories/${npm.id}`, { fact: "Install with npm ci", paths: ["src/**"] });
  expect((await stack.as("writer").listActivity(pull.repo, {})).items.map(({ why }) => why)).toEqual([
    "writer edited its wording and which files it applies to.",
    "writer deleted a fact.",
    "Active again, since writer deleted the fact that had replaced it.",
    "writer deleted a fact.",
    "writer deleted a fact.",
    "writer stored it.",
  ]);
});

test("the list keeps stored text inert, and on a public repository repeats only what its pull requests said", async () => {
  const [closed, open] = [await openPull(), await openPull({ private: false })];
  for (const pull of [closed, open]) {
    await stack.store(pull.repo, { fact: "Ask @everyone <b>first</b>", citations: "src/http.ts:1", ref: "change" });
    await stack.store(pull.repo, { fact: "About another file", citations: "README.md:1" });
    await pull.onLine("writer", REMEMBER);
    await pull.say("writer", "/ibid list");
  }
  const [inPrivate, inPublic] = [(await closed.replies()).at(-1), (await open.replies()).at(-1)];
  expect(inPrivate).toContain("` Ask @everyone <b>first</b> `");
  expect(inPrivate).not.toContain("About another file");
  expect(inPublic).toContain(TIMEOUT_FACT.fact);
  expect(inPublic).not.toContain("@everyone");
});
