import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, inject, test } from "vitest";
import { damages, MANY_FILES } from "../support/damages.ts";
import { databaseVariables } from "../support/database.ts";
import { prepareServed } from "../support/served.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT } from "../support/stack.ts";

const isLong = process.env.LONG_FAULTS === "1";
const GIT = /\.git\//;
const typed = (remark) => ({ "src/http.ts": `${HTTP_FILE.replace("TIMEOUT =", "TIMEOUT: number =")}// ${remark}\n` });

let served;
let shared;
let branches = 0;

beforeAll(async () => {
  served = await prepareServed(await databaseVariables());
  if (inject("embeddedTemplate")) cpSync(inject("embeddedTemplate"), served.dataDir, { recursive: true });
  await served.withDatabase(served.issueTokens);
  await served.start();
  shared = await repositoryWithFact();
}, 180_000);
afterEach(() => {
  served.sandbox.faults.clear();
  expect(served.isAlive(), served.log).toBe(true);
});
afterAll(() => served?.close());

async function repositoryWithFact() {
  const repo = await served.repository({ ...MANY_FILES, "src/http.ts": HTTP_FILE });
  const { status, body } = await served.api("writer").post(`/repos/${repo.name}/facts`, TIMEOUT_FACT);
  expect(status, body.detail).toBe(201);
  return { ...repo, factId: body.memory.id };
}

/** The verdict, or else the error's code. */
async function answerAt({ factId }, ref) {
  const { body } = await served.api("writer").get(`/memories/${factId}?ref=${ref}`);
  return body.verification ?? body.code;
}

/** Waits for the true verdict, and fails if anything but "cannot tell" comes first. */
async function recoversTo(verdict, ask) {
  const answers = new Set();
  await eventually(async () => expect([...answers.add(await ask())]).toContain(verdict));
  expect([verdict, "unknown", "github_unavailable"]).toEqual(expect.arrayContaining([...answers]));
}

describe("GitHub", () => {
  const faults = [{ kind: "failing" }, { kind: "rate-limited", delayMs: 1000 }];
  // Longer than Ibid waits for the API, and for git.
  if (isLong) faults.push({ kind: "slow", delayMs: 22_000 });

  test.each(faults)("with git $kind, verdicts are unknown, and a push meanwhile counts afterwards", async (fault) => {
    const repo = await repositoryWithFact();
    const writer = served.api("writer");
    await served.pushThen(repo, { "src/http.ts": HTTP_FILE.replace("5", "30") }, () =>
      served.sandbox.faults.set({ ...fault, match: GIT }),
    );
    const [verdict, unknownRef, store, recall] = await Promise.all([
      answerAt(repo, "main"),
      answerAt(repo, "not-fetched-yet"),
      writer.post(`/repos/${repo.name}/facts`, { fact: "Orders are fetched by id", citations: "src/http.ts:5" }),
      writer.post("/recall", { repository: repo.name }),
    ]);
    expect([verdict, unknownRef]).toEqual(["unknown", "unknown"]);
    expect(store.body).toMatchObject({ status: 503, detail: expect.stringMatching(/fetched from GitHub/) });
    expect(recall.body).toMatchObject({ commit: null, facts: [{ verification: "unknown" }] });

    served.sandbox.faults.clear();
    await recoversTo("stale", () => answerAt(repo, "main"));
    expect((await writer.get(`/repos/${repo.name}/facts?verification=stale`)).body.items).toHaveLength(1);
    expect(await answerAt(repo, "not-fetched-yet")).toBe("ref_not_found");
  });

  test.each(faults)("with its API $kind, nobody gets in, and no refusal is remembered", async (fault) => {
    const { name } = await served.repository({ "a.txt": "one\n" });
    const ask = async (login) => (await served.api(login).post("/recall", { repository: name })).status;
    expect(await ask("org-owner")).toBe(200);
    served.sandbox.faults.set({ ...fault, match: /\/api\// });
    expect(await Promise.all([ask("reader"), ask("solo")])).toEqual([503, 503]);

    served.sandbox.faults.clear();
    const strangers = new Set();
    await eventually(async () => expect([...strangers.add(await ask("solo"))]).toContain(404));
    expect([strangers.has(200), await ask("reader")]).toEqual([false, 200]);
  });

  test("that is merely slow gives true answers, and one repository's fetch holds up no other", async () => {
    const repo = await served.repository({ "src/http.ts": HTTP_FILE });
    served.sandbox.faults.set({ kind: "slow", delayMs: 200 });
    const storing = served.api("writer").post(`/repos/${repo.name}/facts`, TIMEOUT_FACT);
    expect(await answerAt(shared, "main")).toBe("verified");
    expect((await storing).body.memory.verification).toBe("verified");
  });
});

/** A branch that edits the cited line. It is fetched but not read, so the server has none of it in memory. */
async function unreadBranch(repo) {
  const branch = `edit-${++branches}`;
  const files = { ...typed(branch), "other.ts": `export const other = ${branches};\n` };
  const commit = await served.pushQuietly(repo, files, { branch, from: "main" });
  expect(await answerAt(repo, "no-such-branch")).toBe("ref_not_found");
  const names = ["main", `${commit}^{tree}`, `${commit}:src/http.ts`, `${commit}:other.ts`];
  const ids = execFileSync("git", ["--git-dir", repo.mirror, "rev-parse", ...names], { encoding: "utf8" });
  const [first, tree, blob, otherBlob] = ids.split("\n");
  return { branch, commit, first, tree, blob, otherBlob };
}

async function expectMended(repo, { branch, commit }) {
  served.sandbox.faults.set({ kind: "failing", match: GIT });
  for (const ref of [branch, commit]) expect(["unknown", "edited"]).toContain(await answerAt(repo, ref));
  served.sandbox.faults.clear();
  const next = await served.pushQuietly(repo, typed(`${branch} again`), { branch });
  for (const ref of [next, commit]) await recoversTo("edited", () => answerAt(repo, ref));
  expect((await served.api("writer").get(`/repos/${repo.name}/facts?verification=verified`)).body.items).toHaveLength(
    1,
  );
}

const some = (...names) => (isLong ? Object.keys(damages) : names);

test.each(
  some(
    "a truncated pack",
    "a missing tree",
    "an object with another's content",
    "stale locks",
    "a file in place of its folder",
    "the whole cache deleted",
  ),
)("%s under a running server gives no false verdict, and is mended", async (name) => {
  const ids = await unreadBranch(shared);
  damages[name](shared.mirror, ids);
  await expectMended(shared, ids);
});

test("damage from before a start is mended too, and code that was disconnected meanwhile is deleted", {
  timeout: 600_000,
}, async () => {
  const cases = [];
  for (const name of some("a bit flipped in a pack's index", "a ref to nothing", "garbage in its config")) {
    if (name.includes("whole cache")) continue;
    const repo = await repositoryWithFact();
    cases.push({ name, repo, ids: await unreadBranch(repo) });
  }
  await served.stop();
  for (const { name, repo, ids } of cases) damages[name](repo.mirror, ids);
  const unserved = join(served.dataDir, "mirrors", "987654321.git");
  cpSync(shared.mirror, unserved, { recursive: true });
  await served.start();
  for (const { repo, ids } of cases) await expectMended(repo, ids);
  await eventually(() => expect(existsSync(unserved)).toBe(false));
  expect(existsSync(shared.mirror)).toBe(true);
});
