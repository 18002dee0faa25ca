import { describe, expect, test } from "vitest";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const withTimeout = (value) => HTTP_FILE.replace("= 5", `= ${value}`);
const recalled = async (repo, request) => (await stack.recall(repo, request)).facts.map(({ fact }) => fact);

async function teach(
  text,
  { before = { "README.md": "# Shop\n" }, changes = { "src/http.ts": HTTP_FILE }, ...place } = {},
) {
  const repo = await stack.repository(before);
  const number = await stack.pull(repo, changes);
  await stack
    .github("writer")
    .reviewComment(repo, number, { body: `/ibid remember ${text}`, path: "src/http.ts", line: 3, ...place });
  await stack.settled();
  const [fact] = await stack.list(repo);
  const merge = async (method = "squash") => {
    await stack.github("writer").mergePull(repo, number, method);
    await stack.settled();
    return stack.get(fact.id);
  };
  return { repo, number, fact, merge, amend: (files) => stack.push(repo, files, { branch: "change" }) };
}

test.each(["merge", "squash", "rebase"])(
  "a comment's fact follows the code through a %s, a rename, an edit and a revert",
  async (method) => {
    const { repo, number, fact, merge } = await teach(TIMEOUT_FACT.fact);
    expect(fact).toMatchObject({
      fact: TIMEOUT_FACT.fact,
      author: "writer",
      verification: "pending",
      source: { agent: "pull-request" },
    });
    expect(await stack.replies(repo, number)).toEqual([expect.stringContaining(fact.url)]);
    expect(await recalled(repo)).toEqual([]);
    expect(await recalled(repo, { ref: `refs/pull/${number}/head` })).toEqual([fact.fact]);

    await stack.push(repo, { "other.txt": "main moves on\n" });
    expect(await merge(method)).toMatchObject({
      verification: "verified",
      citations: [{ path: "src/http.ts", lineStart: 3, lineEnd: 3, status: "intact" }, { type: "text" }],
    });
    await stack.github("writer").deleteBranch(repo, "change");

    // Recall is asked right after each push, without waiting for any job.
    const renamed = await stack.push(repo, { "src/http.ts": null, "lib/api.ts": HTTP_FILE });
    const afterRename = await stack.recall(repo);
    expect(afterRename).toMatchObject({ commit: renamed, facts: [{ verification: "verified" }] });
    expect(afterRename.text).toContain("lib/api.ts:3");

    await stack.push(repo, { "lib/api.ts": withTimeout(30) });
    expect(await stack.recall(repo)).toMatchObject({ facts: [], text: "" });
    expect(await stack.list(repo, "verification=stale")).toHaveLength(1);
    expect(await recalled(repo, { ref: renamed })).toEqual([fact.fact]);

    await stack.push(repo, { "lib/api.ts": HTTP_FILE });
    expect(await recalled(repo)).toEqual([fact.fact]);
    expect(await stack.replies(repo, number)).toHaveLength(1);
  },
);

describe("a fact ends up citing the code as merged", () => {
  const call = (client) => ({
    "src/http.ts": HTTP_FILE.replace(
      "export const API_TIMEOUT = 5;",
      `const response = await ${client}(url, options);`,
    ),
  });

  test("when the reviewer's advice is followed", async () => {
    const { repo, fact, amend, merge } = await teach("Use httpClient, never fetch", { changes: call("fetch") });
    await amend(call("httpClient"));
    await stack.settled();
    expect((await stack.get(fact.id, "change")).verification).toBe("verified");
    expect((await merge()).verification).toBe("verified");
    await stack.push(repo, call("fetch"));
    expect((await stack.get(fact.id)).verification).toBe("stale");
  });

  test("when the value becomes the one that the reviewer asked for", async () => {
    const { amend, merge } = await teach(TIMEOUT_FACT.fact, { changes: { "src/http.ts": withTimeout(10) } });
    await amend({ "src/http.ts": HTTP_FILE });
    expect((await merge()).verification).toBe("verified");
  });

  test("and is stale if the stated value was changed first", async () => {
    const { amend, merge } = await teach(TIMEOUT_FACT.fact);
    await amend({ "src/http.ts": withTimeout(30) });
    expect((await merge()).verification).toBe("stale");
  });

  test("and keeps only the comment if what it warned against went", async () => {
    const { amend, merge } = await teach("Never call eval", { changes: call("eval") });
    await amend(call("JSON.parse"));
    expect(await merge()).toMatchObject({ verification: "unanchored", citations: [{ type: "text" }] });
  });

  test("and stays pending if the pull request is abandoned", async () => {
    const { repo, number, fact } = await teach(TIMEOUT_FACT.fact);
    await stack.github("writer").closePull(repo, number);
    await stack.settled();
    expect((await stack.get(fact.id)).verification).toBe("pending");
  });
});

test("a comment on a deleted line cites the base, and one on a file cites the file", async () => {
  const options = { before: { "src/http.ts": HTTP_FILE }, changes: { "src/http.ts": "export {};\n" } };
  const onDeletedLine = await teach("Do not define an API timeout", { ...options, side: "LEFT" });
  expect(onDeletedLine.fact.citations[0]).toMatchObject({ lineStart: 3, status: "intact" });
  expect((await onDeletedLine.merge()).verification).toBe("unanchored");

  const onFile = await teach("Orders are fetched here", { line: undefined });
  expect((await onFile.merge()).citations[0]).toEqual({
    type: "file",
    path: "src/http.ts",
    status: "intact",
    landed: true,
  });
});

test("verdicts belong to a commit: stale on main, verified on a release branch", async () => {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  await stack.push(repo, { VERSION: "1\n" }, { branch: "release/1", from: "main" });
  await stack.push(repo, { "src/http.ts": withTimeout(30) });
  expect(await stack.list(repo, "verification=verified")).toEqual([]);
  expect(await stack.list(repo, "verification=verified&ref=release/1")).toMatchObject([{ id }]);
  expect(await recalled(repo, { ref: "release/1" })).toHaveLength(1);

  await stack.github("org-owner").request("PATCH", `/repos/${repo}`, { default_branch: "release/1" });
  expect(await recalled(repo)).toHaveLength(1);
});

test("code that is deleted, and later comes back in another file, is found there", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  await stack.push(repo, { "src/http.ts": "export {};\n" });
  expect(await recalled(repo)).toEqual([]);
  await stack.push(repo, { "src/limits.ts": "export const API_TIMEOUT = 5;\n" });
  expect((await stack.recall(repo)).facts[0].citations).toMatchObject([{ path: "src/limits.ts", status: "moved" }]);
});

test("a snippet is pending, and its author's alone, until it is pushed", async () => {
  const repo = await stack.repository(null);
  const snippet = "export const API_TIMEOUT = 5;";
  const fact = await stack.store(repo, {
    ...TIMEOUT_FACT,
    citations: [{ type: "file", path: "src/http.ts", lineStart: 9, snippet }],
  });
  expect(fact).toMatchObject({ verification: "pending", citations: [{ snippet }] });
  expect(JSON.stringify(await stack.list(repo))).not.toContain(snippet);

  await stack.push(repo, { "src/http.ts": HTTP_FILE });
  expect((await stack.recall(repo)).facts).toMatchObject([{ verification: "verified", citations: [{ lineStart: 3 }] }]);
  await stack.push(repo, { "src/http.ts": withTimeout(30) });
  await stack.settled();
  expect((await stack.get(fact.id)).verification).toBe("stale");
});

test("repeating a fact from an open pull request does not withhold it on main", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  await stack.pull(repo, { "src/client.ts": "new Client({ apiTimeout: 5 });\n" });
  const repeated = await stack.store(repo, { ...TIMEOUT_FACT, citations: "src/client.ts:1", ref: "change" });
  expect(repeated.citations).toHaveLength(2);
  expect((await stack.recall(repo)).facts).toMatchObject([
    { verification: "verified", citations: [{ path: "src/http.ts" }] },
  ]);
});
