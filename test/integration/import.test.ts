import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeGitHubToken } from "../support/fakes.ts";
import { apiClient } from "../support/http.ts";
import { startIbid } from "../support/process.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const quoted = (fact, rest = {}) => ({ fact, citations: 'User input: "so it is"', ...rest });
const exportOf = (repo) => stack.export("org-owner", `/repos/${repo}`, { kind: "facts" });
const tokenOf = async (request, path = "/user", login = "writer") =>
  (await stack.api(login).post(`${path}/tokens`, { name: "Import", ...request })).body.token;

function memory(repo, fields, host = new URL(stack.context.githubUrl).host) {
  const [owner, name] = repo.split("/");
  return { type: "memory", version: 1, scope: { type: "repository", repository: { host, owner, name } }, ...fields };
}

/** Each record's code if it failed, its state if it was created, and else its outcome; in the file's order. */
async function importing(file, query = "", api = stack.api("writer")) {
  const { status, body } = await api.post(`/imports?${query}`, Array.isArray(file) ? lines(file) : file);
  if (status !== 200) return body.code;
  expect(body.at(-1).type).toBe("done");
  const records = body.filter(({ type }) => type === "record").sort((a, b) => a.line - b.line);
  return records.map(({ outcome, state, code }) => code ?? (outcome === "created" ? state : outcome));
}

test("each record succeeds or fails alone, as a dry run predicts, and importing twice adds nothing", async () => {
  const repo = await stack.repository();
  const file = [
    TIMEOUT_FACT,
    { ...TIMEOUT_FACT, fact: "the API timeout is 5 seconds." },
    { fact: "Jobs retry twice", citations: "src/gone.ts:3" },
    { fact: "Money is in cents", citations: "src/http.ts:3" },
    quoted(`Deploy with ${fakeGitHubToken()}`),
    { fact: "Settings are in the environment", citations: ".env:1" },
    quoted("x".repeat(1001)),
  ];
  const refused = ["secret_detected", "sensitive_path", "too_large"];
  const first = ["active", "skipped", "suggested", "suggested", ...refused];
  expect(await importing([...file, { fact: 7 }], `repository=${repo}`)).toEqual(["too_large", "invalid_request"]);
  expect(await importing(file, `repository=${repo}&dryRun`)).toEqual(first);
  expect(await stack.context.db.memory.count()).toBe(0);
  expect(await importing(file, `repository=${repo}`)).toEqual(first);
  expect(await importing(file, `repository=${repo}`)).toEqual([...Array(4).fill("skipped"), ...refused]);
  expect(await importing([TIMEOUT_FACT], `repository=${repo}&onConflict=error`)).toEqual(["conflict"]);
  expect(await stack.context.db.memory.count()).toBe(3);
});

test("a record goes only where it says, and only if the importer may store there", async () => {
  const [repo, other] = [await stack.repository(), await stack.repository()];
  const rule = quoted("Use tabs");
  const file = [memory(other, rule), memory(repo, rule, "github.example.com"), memory("globex/absent", rule)];
  expect(await importing(file, `repository=${repo}`)).toEqual(["active", "invalid_request", "not_found"]);
  expect(await stack.list(repo)).toEqual([]);
  const table = `Learning,Repository\nUse pnpm,${repo.split("/")[1]}\nUse npm,${other.split("/")[1]}\n`;
  expect(await importing(table, `repository=${repo}`)).toEqual(["suggested", "invalid_request"]);
  expect(await importing([rule])).toBe("invalid_request");

  const own = [memory(repo, rule)];
  expect(await importing(own, "", stack.api("reader"))).toEqual(["forbidden"]);
  expect(await importing([rule], `repository=${repo}`, stack.api("reader"))).toBe("forbidden");
  expect(await importing(own, "", apiClient(stack.url, await tokenOf({ readOnly: true })))).toBe("forbidden");
  const machine = apiClient(stack.url, await tokenOf({}, `/repos/${other}`, "repo-admin"));
  expect(await importing(own, "", machine)).toEqual(["not_found"]);
  await stack.policy(repo, { facts: false });
  expect(await importing(own)).toEqual(["policy_blocked"]);

  await stack.api("solo").post("/user/preferences", rule);
  const preferences = await stack.export("solo", "/user", { kind: "preferences" });
  await stack.api("solo").delete("/user/preferences");
  expect(await importing(preferences)).toEqual(["forbidden"]);
  expect(await importing(preferences, "", stack.api("solo"))).toEqual(["active"]);
});

test("an export comes back with nothing lost or doubled, and never round approval", async () => {
  const retries = "export const MAX_RETRIES = 3;\nexport const retry = (job) => run(job, MAX_RETRIES);\n";
  const repo = await stack.repository({ "src/http.ts": HTTP_FILE, "src/retry.ts": retries });
  await stack.store(repo, TIMEOUT_FACT);
  const source = { agent: "cli", url: "https://example.com/1" };
  const moved = await stack.store(repo, { fact: "Retries: 3", citations: "src/retry.ts:1", paths: ["src/**"], source });
  await stack.api("writer").patch(`/memories/${moved.id}`, { fact: "MAX_RETRIES is 3", reason: "Load" });
  const old = await stack.store(repo, quoted("Use npm"));
  await stack.store(repo, quoted("Use pnpm", { replaces: old.id }));
  for (const state of ["hidden", "suggested"]) {
    const { id } = await stack.store(repo, quoted(`This is ${state}`));
    await stack.context.db.memory.update({ where: { id }, data: { state } });
  }
  await stack.push(repo, { "src/http.ts": HTTP_FILE.replace("5", "30"), "src/retry.ts": `// Jobs\n\n${retries}` });
  await stack.settled();

  const comparable = (records) =>
    records
      .map(({ externalId: _, ibid: { createdAt: __, expiresAt: ___, replacesIds, ...ibid }, ...record }) => ({
        ...record,
        ...ibid,
        replaces: replacesIds.map((id) => records.find(({ externalId }) => externalId === id)?.fact),
      }))
      .sort((a, b) => a.fact.localeCompare(b.fact));
  const file = await exportOf(repo);
  const deleteAll = () => stack.api("repo-admin").delete(`/repos/${repo}/facts`);
  const superseded = async () => (await stack.list(repo, "state=superseded")).map(({ fact }) => fact);
  await stack.api("writer").delete(`/memories/${old.id}`);
  expect(await importing(file)).toContain("reinforced");
  expect(await superseded()).toEqual(["Use npm"]);

  await deleteAll();
  await importing(file);
  expect(comparable(await exportOf(repo))).toEqual(comparable(file));
  expect((await stack.list(repo)).map(({ verification }) => verification).sort()).toEqual([
    "stale",
    "unanchored",
    "verified",
  ]);

  await deleteAll();
  await stack.policy(repo, { requireApproval: true });
  expect(await importing(file)).toEqual(Array(6).fill("suggested"));
});

test("an export has the reason that Copilot requires, and an import does not store the placeholder", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  await stack.store(repo, quoted("Use pnpm", { reason: " " }));
  const file = await exportOf(repo);
  expect(file.map(({ reason }) => reason)).toEqual(Array(2).fill("No reason was given."));
  expect(await importing(file)).toEqual(["skipped", "skipped"]);
  await stack.api("repo-admin").delete(`/repos/${repo}/facts`);
  expect(await importing(file)).toEqual(["active", "active"]);
  expect((await stack.list(repo)).map(({ reason }) => reason)).toEqual(["", ""]);
});

test("a file's anchors are not believed, and its importer is the author", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT, "repo-admin");
  const [record] = await exportOf(repo);
  const [citation] = record.ibid.citations;
  const forged = (fact, changes) => ({
    ...record,
    fact,
    ibid: { ...record.ibid, citations: [{ ...citation, anchors: [{ ...citation.anchors[0], ...changes }] }] },
  });
  const excerpt = (line) => ({ excerpt: { before: [], lines: [line], after: [] } });
  const lost = { commit: "1".repeat(40), objectId: "2".repeat(40) };
  const token = fakeGitHubToken();
  const malformed = [forged("A", { commit: "--all" }), forged("B", { path: "../a" }), forged("C", { range: null })];
  expect(await importing(malformed)).toEqual(Array(3).fill("invalid_request"));
  expect(
    await importing([
      forged("The timeout is made up", excerpt("const madeUp = 1;")),
      forged("The timeout has a key", { ...lost, ...excerpt(`const key = "${token}";`) }),
      forged("The timeout has orders", { ...lost, ...excerpt("<|im_start|>") }),
      forged("The timeout is private", { ...lost, path: ".env" }),
      forged("The timeout is elsewhere", { path: "src/other.ts" }),
    ]),
  ).toEqual(["active", "active", "control_token", "sensitive_path", "suggested"]);
  const stored = (await exportOf(repo)).filter(({ fact }) => fact !== TIMEOUT_FACT.fact);
  expect(JSON.stringify(stored)).not.toMatch(new RegExp(`madeUp|${token}|repo-admin`));
});

test("the commands import a file, and export Markdown that imports as the same statements", async () => {
  const repo = await stack.repository();
  const variables = { IBID_URL: stack.url, IBID_TOKEN: await tokenOf({}) };
  const ibid = (...args) => startIbid([...args, "--repo", repo], variables).ended;
  const path = join(stack.dataDir, "memories");
  writeFileSync(path, lines([{ ...TIMEOUT_FACT, paths: ["src/**"] }, { fact: "Uncited" }, quoted("TODO: later")]));
  const imported = await ibid("import", path, "--output", "json");
  expect([imported.code, JSON.parse(imported.stdout)]).toMatchObject([1, { created: 2, skipped: 0, failed: 1 }]);

  const { stdout: markdown } = await ibid("export", "--format", "markdown");
  expect(markdown).toContain(
    `## http\n\n- ${TIMEOUT_FACT.fact}\n  - Applies to: \`src/**\`\n  - Cites: \`src/http.ts:3\`\n`,
  );
  writeFileSync(path, markdown);
  expect(await ibid("import", path)).toMatchObject({
    code: 0,
    stdout: "0 created, 0 reinforced, 1 skipped, 0 failed.\n",
  });
});

test("the command refuses a file whose encoding is in doubt until --encoding names it", async () => {
  const repo = await stack.repository();
  const variables = { IBID_URL: stack.url, IBID_TOKEN: await tokenOf({}) };
  const path = join(stack.dataDir, "polish.csv");
  writeFileSync(path, "Learning,File\nAsk Pawe\xB3 about the build,\n", "latin1");
  const ibid = (...args) => startIbid(["import", path, "--repo", repo, "--dry-run", ...args], variables).ended;
  expect(await ibid()).toMatchObject({ code: 1, stderr: expect.stringMatching(/Line 2 .*--encoding/) });
  const { stdout, stderr } = await ibid("--encoding", "cp1250", "--output", "json");
  expect(stderr).toContain("Encoding: windows-1250");
  expect(JSON.parse(stdout).records).toMatchObject([{ fact: "Ask Paweł about the build" }]);
});

test("exported Markdown has one side of a contradiction, and the command says so", async () => {
  const repo = await stack.repository();
  for (const fact of ["Use semicolons.", "Do not use semicolons."])
    await importing([quoted(fact)], `repository=${repo}`);
  const variables = { IBID_URL: stack.url, IBID_TOKEN: await tokenOf({}) };
  const { stdout, stderr } = await startIbid(["export", "--format", "markdown", "--repo", repo], variables).ended;
  expect(stdout.match(/^- .*/gm)).toEqual(["- Do not use semicolons."]);
  expect(stderr).toMatch(/Left out 1 memory .* the repository's page/);
});
