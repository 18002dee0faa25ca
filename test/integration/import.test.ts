import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../lib/domain/limits.ts";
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

const rules = (count) => Array.from({ length: count }, (_, index) => quoted(`Rule ${index} applies`));
const recordsOf = async (file, query, login = "writer") =>
  (await stack.api(login).post(`/imports?${query}`, lines(file))).body.filter(({ type }) => type === "record");
const rowsOf = (repo, include = {}) =>
  stack.context.db.memory.findMany({ where: { repository: { slug: repo } }, orderBy: { createdAt: "asc" }, include });

test("a batch stores what single stores do, in the file's order", async () => {
  const files = { "src/http.ts": HTTP_FILE, "src/jobs.ts": "export const runJob = 1;\nexport const stopJob = 2;\n" };
  const [repo, other] = [await stack.repository(files), await stack.repository(files)];
  const named = { ...TIMEOUT_FACT, fact: `${TIMEOUT_FACT.fact} in \`runJob\`, \`stopJob\` and \`noSuchJob\`` };
  const file = [TIMEOUT_FACT, named, ...rules(120)];
  const records = await recordsOf([...file, file[2], file[121]], `into=${repo}`);
  const rows = await rowsOf(repo, { votes: true, activities: true });
  expect(rows.map(({ text }) => text)).toEqual(file.map(({ fact }) => fact));
  expect(records.map(({ id }) => id)).toEqual([...rows, rows[2], rows[121]].map(({ id }) => id));
  const ids = rows.map(({ id }) => id);
  const { db } = stack.context;
  expect(await db.auditEntry.count({ where: { action: "memory.created", target: { in: ids } } })).toBe(122);
  expect(await db.repository.findUnique({ where: { slug: repo } })).toMatchObject({ factCount: 122 });

  for (const request of file.slice(0, 3)) await stack.store(other, request);
  const comparable = ({ state, subject, verification, withheld, billingId, authorId, placements, ...row }) => ({
    ...{ state, subject, verification, withheld, billingId, authorId, placements },
    claims: row.citations[0].anchors?.[0].claims,
    votes: row.votes.map(({ voter, up }) => [voter, up]),
    activities: row.activities.map(({ cause, actorLogin, details }) => [cause, actorLogin, details]),
  });
  const single = await rowsOf(other, { votes: true, activities: true });
  expect(rows.slice(0, 3).map(comparable)).toEqual(single.map(comparable));
});

test("the limit, an expired twin and a second import at once affect only their own records", async () => {
  const repo = await stack.repository();
  const { db } = stack.context;
  const both = await Promise.all([importing(rules(60), `into=${repo}`), importing(rules(60), `into=${repo}`)]);
  expect(both.flat().filter((outcome) => outcome === "active")).toHaveLength(60);
  expect(both.flat().filter((outcome) => outcome === "skipped" || outcome === "reinforced")).toHaveLength(60);

  await db.memory.updateMany({
    where: { repository: { slug: repo }, text: "Rule 1 applies" },
    data: { expiresAt: new Date(0) },
  });
  expect(await importing(rules(3), `into=${repo}`)).toEqual(["skipped", "active", "skipped"]);
  await db.repository.update({ where: { slug: repo }, data: { factCount: limits.factsPerRepository - 2 } });
  expect(await importing(rules(63).slice(60), `into=${repo}`)).toEqual(["active", "active", "too_large"]);
});

test("an interrupted import has stored all that it reported, and a repeat completes it", async () => {
  const repo = await stack.repository();
  const headers = { authorization: `Bearer ${await tokenOf({})}` };
  const body = lines(rules(500));
  const response = await fetch(`${stack.url}/api/v1/imports?into=${repo}`, { method: "POST", headers, body });
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('"progress"')) break;
  }
  const reported = text
    .split("\n")
    .slice(0, -1)
    .flatMap((line) => JSON.parse(line).id ?? []);
  const stored = (await rowsOf(repo)).map(({ id }) => id);
  expect(reported.length).toBeGreaterThan(0);
  expect(stored).toEqual(expect.arrayContaining(reported));
  expect(stored.length).toBeLessThan(500);
  await importing(body, `into=${repo}`);
  expect(await rowsOf(repo)).toHaveLength(500);
});

test("`into` takes another repository's export, and looks for its code in the destination", async () => {
  const [retries, cents] = ["export const MAX_RETRIES = 3;\n", "export const toCents = (amount) => amount * 100;\n"];
  const source = await stack.repository({ "src/http.ts": HTTP_FILE, "src/retry.ts": retries, "src/money.ts": cents });
  const repo = await stack.repository({
    "src/http.ts": HTTP_FILE.replace("5", "30"),
    "src/retry.ts": `// Jobs\n\n${retries}`,
  });
  await stack.store(source, TIMEOUT_FACT);
  await stack.store(source, { fact: "MAX_RETRIES is 3", citations: "src/retry.ts:1" });
  await stack.store(source, { fact: "toCents converts an amount", citations: "src/money.ts:1" });
  const file = await exportOf(source);
  const { body } = await stack.api("writer").post(`/imports?into=${repo.toUpperCase()}&dryRun`, lines(file));
  expect(body[0].into).toBe(repo);
  expect(body.filter(({ type }) => type === "record")).toMatchObject(
    ["suggested", "active", "suggested"].map((state) => ({ state, repository: repo, from: source })),
  );

  const path = join(stack.dataDir, "other.jsonl");
  writeFileSync(path, lines(file));
  const variables = { IBID_URL: stack.url, IBID_TOKEN: await tokenOf({}) };
  const { stdout, stderr } = await startIbid(["import", path, "--into", repo], variables).ended;
  expect(stderr).toContain(`Destination: ${repo}`);
  expect(stdout).toContain(`3 created in ${repo} (2 waiting for approval)`);
  expect(await stack.list(repo)).toMatchObject([
    { fact: "MAX_RETRIES is 3", verification: "verified", citations: [{ path: "src/retry.ts", lineStart: 3 }] },
  ]);
  const commit = file[0].ibid.citations[0].anchors[0].commit;
  expect(JSON.stringify((await rowsOf(repo)).map(({ citations }) => citations))).not.toContain(commit);

  const preference = { type: "memory", version: 1, scope: { type: "user" }, ...quoted("Be brief") };
  const elsewhere = memory("globex/absent", quoted("Use tabs"), "github.example.com");
  expect(await importing([preference, elsewhere], `into=${repo}`)).toEqual(["invalid_request", "active"]);
  expect(await importing(file, `into=${repo}&me`)).toBe("invalid_request");
  expect(await importing(file, `into=${repo}`, stack.api("reader"))).toBe("forbidden");
});

test.each(["facts", "preferences"])("a repeat skips %s that were rejected or edited, and says why", async (kind) => {
  const repo = await stack.repository();
  const [login, query, owner] =
    kind === "facts" ? ["repo-admin", `into=${repo}`, `/repos/${repo}`] : ["solo", "me", "/user"];
  const api = stack.api(login);
  const scope = kind === "facts" ? memory(repo, {}).scope : { type: "user" };
  const file = ["Rejected", "Deleted", "Edited twice", "Edited, then rejected", "Narrowed", "Waiting"].map((fact) =>
    memory(repo, { ...quoted(`${fact} rule`), scope, ibid: { state: "suggested" } }),
  );
  const causes = async (records) => (await recordsOf(records, query, login)).map((r) => r.cause ?? r.outcome);
  const ids = (await recordsOf(file, query, login)).map(({ id }) => id);
  await api.post(`/memories/${ids[0]}/reject`, {});
  await api.delete(`/memories/${ids[1]}`);
  for (const fact of ["A second wording", "A third wording"]) await api.patch(`/memories/${ids[2]}`, { fact });
  await api.patch(`/memories/${ids[3]}`, { fact: "Still no good" });
  await api.post(`/memories/${ids[3]}/reject`, {});
  await api.patch(`/memories/${ids[4]}`, { paths: ["src/**"] });

  const expected = ["rejected", "rejected", "edited", "rejected", "edited", "stored"];
  expect(await causes(file)).toEqual(expected);
  expect(await recordsOf(file.slice(1, 3), `${query}&dryRun`, login)).toMatchObject([
    { outcome: "skipped", detail: expect.stringContaining("rejected") },
    { outcome: "skipped", detail: expect.stringContaining("edited"), id: ids[2] },
  ]);
  expect(await importing(file.slice(1, 3), `${query}&onConflict=error`, api)).toEqual(["conflict", "conflict"]);

  // Stored again by hand, a rejected statement is part of what an export restores.
  await api.post(`${owner}/${kind}`, quoted("Rejected rule"));
  const exported = await stack.export(login, owner, { kind });
  await api.delete(`${owner}/${kind}`);
  expect(await causes(exported)).toEqual(exported.map(() => "created"));
  expect(exported.map(({ fact }) => fact)).toEqual(expect.arrayContaining(["Rejected rule", "Waiting rule"]));
  expect(await causes(file.slice(0, 2))).toEqual(["stored", "rejected"]);
  if (kind === "preferences") return;
  expect(await causes([file[2]])).toEqual(["edited"]);
  await stack.api("org-owner").delete("/orgs/acme/facts");
  expect(await causes(exported)).toEqual(exported.map(() => "created"));
});
