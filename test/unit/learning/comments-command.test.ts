import { expect, test } from "vitest";
import { startIbid } from "../../support/process.ts";

async function triage(lines) {
  const ibid = startIbid(["triage"]);
  ibid.child.stdin.end(lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n"));
  const { stdout, ...rest } = await ibid.ended;
  const answers = stdout.split("\n").filter(Boolean);
  return { ...rest, answers: answers.map((line) => JSON.parse(line)) };
}

test("each line gets one answer, in order, whatever else it holds", async () => {
  const { code, answers } = await triage([
    `\uFEFF${JSON.stringify({ id: "a", body: "nit: we never log tokens here", path: null, isReply: null, label: 1 })}`,
    "",
    { id: 2, body: "Thanks!\u2028Looks good." },
    { id: 3, body: `Always deploy with ghp_${"aB3dE6gH9".repeat(4)}.` },
  ]);
  expect(code).toBe(0);
  expect(answers).toEqual([
    { id: "a", durable: true, score: expect.any(Number), fact: "We never log tokens.", subject: "logging", paths: [] },
    { id: 2, durable: false, score: expect.any(Number) },
    { id: 3, durable: false, score: 0 },
  ]);
});

test("a bad line is named and answered, and the rest go on", async () => {
  const { code, stderr, answers } = await triage([
    "{",
    { id: "b" },
    { id: "c", body: "", path: 1 },
    { body: "Never log tokens." },
  ]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Line 1: .*\nLine 2: "body".*\nLine 3: "path".*\n$/);
  expect(answers.map(({ id, durable }) => [id, durable])).toEqual([
    [null, false],
    ["b", false],
    ["c", false],
    [null, true],
  ]);
});
