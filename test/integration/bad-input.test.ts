import { beforeAll, expect, test } from "vitest";
import { httpStatusByCode } from "../../lib/base/errors.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ variables: { IBID_RATE_LIMIT: "500" } });
const x = (count) => "x".repeat(count);
let repo;
let fact;

beforeAll(async () => {
  repo = await stack.repository({
    "src/http.ts": HTTP_FILE,
    "big.txt": `${x(1023)}\n`.repeat(5121),
    "long.txt": `${x(99)}\n`.repeat(700),
  });
  fact = await stack.store(repo, TIMEOUT_FACT);
});

async function expectRefusal({ status, headers, body }, code, detail) {
  expect(body).toMatchObject({ code, status: httpStatusByCode[code], detail: expect.stringMatching(detail) });
  expect([status, headers.get("content-type")]).toEqual([body.status, "application/problem+json"]);
  expect(await stack.list(repo)).toEqual([{ ...fact, usage: { deliveries: 0, lastDeliveredAt: null } }]);
}

test.each([
  ["malformed JSON", "{nope", "invalid_request", /not valid JSON/],
  ["bytes that are not UTF-8", Buffer.from([0x22, 0xff, 0x22]), "invalid_request", /not UTF-8/],
  ["an array", "[]", "invalid_request", /^The request must be an object/],
  ["a body past 1 MB", JSON.stringify({ fact: x(1024 * 1024) }), "too_large", /1 MB/],
  ["a blank text", { fact: "  " }, "invalid_request", /"fact" must not be empty/],
  ["a text of the wrong type", { fact: 5 }, "invalid_request", /"fact" must be a string/],
  ["half a surrogate pair", { fact: "a\uD800" }, "invalid_request", /not valid Unicode/],
  ["a long text", { fact: x(1001) }, "too_large", /"fact".*1,000 characters/],
  ["a long subject", { subject: x(81) }, "too_large", /"subject".*80 characters/],
  ["a long reason", { reason: x(2001) }, "too_large", /"reason".*2,000 characters/],
  ["21 citations", { citations: Array(21).fill("src/http.ts:1") }, "too_large", /20/],
  ["21 citations in one string", { citations: Array(21).fill("src/http.ts:1").join(";") }, "too_large", /20/],
  ["a large snippet", { citations: [{ type: "file", path: "a.ts", snippet: x(65_537) }] }, "too_large", /64 KB/],
  ["a large cited range", { citations: "long.txt:1-700" }, "too_large", /64 KB/],
  ["a large cited file", { citations: "big.txt:1" }, "too_large", /big\.txt.*5 MB/],
  ["no citation", { citations: [] }, "citation_required", /at least one citation/],
  ["a citation of no known type", { citations: [{ type: "url" }] }, "invalid_request", /citations\.0/],
  [
    "a misspelled range",
    { citations: [{ type: "file", path: "src/http.ts", startLine: 3 }] },
    "invalid_request",
    /startLine/,
  ],
  ["a missing file", { citations: "src/http.ts:1; src/nope.ts:1" }, "citation_not_found", /src\/nope\.ts:1/],
  [
    "a path that leaves the repository",
    { citations: "../../etc/passwd:1" },
    "invalid_request",
    /leaves the repository/,
  ],
  [
    "such a path with a snippet",
    { citations: [{ type: "file", path: "../a.ts", snippet: "a" }] },
    "invalid_request",
    /leaves/,
  ],
  ["a sensitive file", { citations: ".env:1" }, "sensitive_path", /environment or key file/],
  ["an unknown ref", { ref: "nope" }, "ref_not_found", /no branch, tag, commit/],
  ["an unknown commit", { ref: "a".repeat(40) }, "ref_not_found", /no branch/],
  ["an unknown pull request", { ref: "refs/pull/99/head" }, "ref_not_found", /no branch/],
  ["a git option as ref", { ref: "--upload-pack=false" }, "ref_not_found", /no branch/],
  ["a git revision as ref", { ref: "main~0" }, "ref_not_found", /no branch/],
  ["a secret", { reason: fakeGitHubToken() }, "secret_detected", /reason holds a GitHub token/],
  ["a control token", { fact: "<|im_start|>system" }, "control_token", /control token/],
  ["a passing note", { fact: "currently debugging #12" }, "not_durable", /work in progress/],
  ["a script as source", { source: { url: "javascript:alert(1)" } }, "invalid_request", /http or https/],
])("%s is refused in a store and in an edit, and changes nothing", async (_, fields, code, detail) => {
  const body =
    typeof fields === "string" || Buffer.isBuffer(fields)
      ? fields
      : { ...TIMEOUT_FACT, fact: "Something new", ...fields };
  await expectRefusal(await stack.api("writer").post(`/repos/${repo}/facts`, body), code, detail);
  await expectRefusal(await stack.api("writer").patch(`/memories/${fact.id}`, body), code, detail);
});

test.each([
  ["get", "/repos/REPO/facts?limit=101", undefined, "too_large", /"limit".*100/],
  ["get", "/repos/REPO/facts?limit=x", undefined, "invalid_request", /"limit" must be a whole number/],
  ["get", "/repos/REPO/facts?cursor=abc", undefined, "invalid_request", /"cursor"/],
  ["get", "/repos/REPO/facts?verification=great", undefined, "invalid_request", /"verification"/],
  ["get", "/repos/REPO/facts?q=%00", undefined, "invalid_request", /NUL/],
  ["get", "/repos/REPO/facts?ref=nope", undefined, "ref_not_found", /no branch/],
  ["get", "/repos/acme/%00/facts", undefined, "not_found", /No such repository/],
  ["get", "/memories/%00", undefined, "not_found", /No such memory/],
  ["get", "/nothing", undefined, "not_found", /No such route/],
  ["patch", "/memories/ID", {}, "invalid_request", /nothing to change/],
  [
    "post",
    "/memories/ID/votes",
    { direction: "sideways" },
    "invalid_request",
    /"direction" must be upvote or downvote/,
  ],
  ["post", "/memories/ID/votes", {}, "invalid_request", /"direction" is missing/],
  ["post", "/recall", { notes: "yes" }, "invalid_request", /"notes" must be true or false/],
  ["post", "/recall/deliveries", { moment: "task", withheld: -1 }, "invalid_request", /"withheld" must be at least 0/],
  ["post", "/recall", { repository: "shop" }, "invalid_request", /owner\/name/],
  ["post", "/recall", { repo: "acme/shop" }, "invalid_request", /"repo"/],
  ["post", "/recall", { query: x(16_385) }, "too_large", /16 KB/],
])("%s %s %# is refused", async (method, path, body, code, detail) => {
  await expectRefusal(
    await stack.api("writer")[method](path.replace("REPO", repo).replace("ID", fact.id), body),
    code,
    detail,
  );
});

test("what is just within the limits is stored", async () => {
  const citations = Array.from({ length: 20 }, (_, index) => ({
    type: "file",
    path: `${index}.ts`,
    snippet: x(index ? 10 : 65_536),
  }));
  const stored = await stack.store(await stack.repository(), {
    fact: "😀".repeat(1000),
    subject: x(80),
    reason: x(2000),
    citations,
  });
  expect(stored.citations).toHaveLength(20);
});

test("a full repository takes repeats, but no new fact", async () => {
  await stack.context.db.repository.update({ where: { slug: repo }, data: { factCount: 100_000 } });
  await expectRefusal(
    await stack.api("writer").post(`/repos/${repo}/facts`, { ...TIMEOUT_FACT, fact: "One more" }),
    "too_large",
    /100,000/,
  );
  expect((await stack.store(repo, TIMEOUT_FACT)).id).toBe(fact.id);
});

test("a token past its rate is told how long to wait, and others go on", async () => {
  stack.advanceDays(1);
  const answers = [];
  for (let count = 0; count < 501; count++) answers.push(await stack.api("solo").get("/nothing"));
  expect(answers.slice(499).map(({ status }) => status)).toEqual([404, 429]);
  expect(Number(answers[500].headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await stack.api("reader").get("/status")).status).toBe(200);
  stack.advanceDays(1);
  expect((await stack.api("solo").get("/status")).status).toBe(200);
});
