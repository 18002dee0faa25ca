import { expect, test } from "vitest";
import { gitRepository } from "../support/git-repository.ts";
import { startIbid } from "../support/process.ts";

async function track(gitDir, lines) {
  const ibid = startIbid(["track", "--git-dir", gitDir]);
  ibid.child.stdin.end(lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n"));
  const { stdout, ...rest } = await ibid.ended;
  return {
    ...rest,
    answers: stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

function history() {
  const repository = gitRepository({ "src/a.ts": "const kept = 1;\nconst limit = 2;\nlaunch(rockets);\n" });
  const question = { fromCommit: repository.head, path: "src/a.ts", startLine: 1, endLine: 1 };
  const toCommit = repository.commit({ "src/a.ts": null, "lib/a.ts": "// New.\nconst kept = 1;\nconst limit = 3;\n" });
  return { gitDir: repository.gitDir, question: { ...question, toCommit } };
}

test("each line gets one answer, in order, whatever else it holds", async () => {
  const { gitDir, question } = history();
  const { code, answers } = await track(gitDir, [
    `\uFEFF${JSON.stringify({ ...question, id: "a", extra: true })}`,
    "",
    { ...question, id: 2, startLine: 2, endLine: 2, toCommit: "main" },
    { ...question, id: "c", startLine: 3, endLine: 99 },
    { ...question, id: "d", toCommit: "HEAD~1" },
    { ...question, id: "e", toCommit: "f".repeat(40) },
    { ...question, id: "f", path: "nothing.ts" },
    { ...question, id: "g", toCommit: "--help" },
  ]);
  expect(answers).toEqual([
    { id: "a", status: "moved", path: "lib/a.ts", startLine: 2, endLine: 2 },
    { id: 2, status: "changed", path: "lib/a.ts", startLine: 3, endLine: 3 },
    { id: "c", status: "gone" },
    { id: "d", status: "intact", path: "src/a.ts", startLine: 1, endLine: 1 },
    ...["e", "f", "g"].map((id) => ({ id, status: "unknown" })),
  ]);
  expect(code).toBe(0);
});

test("a very long line, and the code after one, are followed into another file", async () => {
  const long = `const table = [${Array.from({ length: 3000 }, (_, index) => `entry${index}`).join(", ")}];\n`;
  const short = "export const total = sumOfPrices(basket, discount, shippingCost);\n";
  const repository = gitRepository({ "a.ts": `start();\n${long}${short}` });
  const fromCommit = repository.head;
  const toCommit = repository.commit({ "a.ts": "start();\n", "b.ts": `${long}${short}` });
  const questions = [2, 3].map((startLine) => ({ fromCommit, toCommit, path: "a.ts", startLine }));
  expect((await track(repository.gitDir, questions)).answers).toMatchObject(
    [1, 2].map((startLine) => ({ status: "moved", path: "b.ts", startLine })),
  );
});

test("a bad line is named and fails the run, and the others are still answered", async () => {
  const { gitDir, question } = history();
  const { code, stderr, answers } = await track(gitDir, [
    "{nope",
    { ...question, id: "b", startLine: 0 },
    { ...question, id: "c" },
  ]);
  expect([code, answers.map(({ status }) => status)]).toEqual([1, ["unknown", "unknown", "moved"]]);
  expect(stderr).toMatch(/Line 1: this is not a JSON object.*\nLine 2: "startLine" must be a whole number/);
});

test("a folder that is no repository is refused", async () => {
  const { gitDir } = history();
  expect(await track(`${gitDir}/objects`, [])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a git repository"),
  });
});
