import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, cpSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { prepareServed } from "../support/served.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT } from "../support/stack.ts";

// The server runs in a mount namespace of its own, with its git cache and its embedded database on two small disks.

const UNSHARE = ["unshare", "--map-root-user", "--mount", "sh", "-c"];
const MOUNT = `
  mount -t tmpfs -o size=8m tmpfs "$IBID_DATA_DIR/mirrors" &&
  mount -t tmpfs -o size=160m tmpfs "$IBID_DATA_DIR/database" &&
  cp -R "$0/." "$IBID_DATA_DIR/database" && chmod 700 "$IBID_DATA_DIR/database" && exec "$@"`;

function canMount() {
  const folder = scratchFolder();
  const { status } = spawnSync(UNSHARE[0], [...UNSHARE.slice(1), 'mount -t tmpfs tmpfs "$0"', folder.path]);
  folder.remove();
  if (status !== 0) process.stderr.write("SKIPPED: the full-disk tests need `unshare --map-root-user --mount`.\n");
  return status === 0;
}

describe.runIf(canMount())("a full disk", () => {
  let served;

  beforeAll(async () => {
    served = await prepareServed();
    if (inject("embeddedTemplate")) cpSync(inject("embeddedTemplate"), served.dataDir, { recursive: true });
    await served.withDatabase(served.issueTokens);
    const seed = join(served.folder, "seed");
    renameSync(join(served.dataDir, "database"), seed);
    for (const name of ["mirrors", "database"]) mkdirSync(join(served.dataDir, name));
    await served.start([...UNSHARE, MOUNT, seed]);
  }, 300_000);
  afterAll(() => served?.close());

  const asServerSees = (...names) => join(`/proc/${served.child.pid}/root`, served.dataDir, ...names);

  /** Returns the function that makes room again. */
  function fill(disk) {
    const filler = asServerSees(disk, "filler");
    const chunk = Buffer.alloc(2 ** 20);
    expect(() => {
      for (let megabytes = 0; megabytes <= 160; megabytes++) appendFileSync(filler, chunk);
    }).toThrow(/ENOSPC/);
    return () => rmSync(filler);
  }

  const store = (repo, request) => served.api("writer").post(`/repos/${repo.name}/facts`, request);

  test("under the git cache gives unknown verdicts and a clear error, until there is room", async () => {
    const known = await served.repository({ "src/http.ts": HTTP_FILE });
    const { id } = (await store(known, TIMEOUT_FACT)).body.memory;
    const verdict = async () => (await served.api("writer").get(`/memories/${id}`)).body.verification;
    const makeRoom = fill("mirrors");
    // Made only now, since a comparison with GitHub could have fetched it while there was room.
    const fresh = await served.repository({
      "src/http.ts": HTTP_FILE,
      "bulk.txt": randomBytes(400_000).toString("hex"),
    });
    const files = { "src/http.ts": HTTP_FILE.replace("5", "30"), "bulk.txt": randomBytes(400_000).toString("hex") };
    await served.sandbox.as("writer").push(known.name, { files });
    expect(await verdict()).toBe("unknown");
    for (const repo of [known, fresh]) {
      const { body } = await store(repo, TIMEOUT_FACT);
      expect(body).toMatchObject({ status: 503, detail: expect.stringContaining("disk is full") });
    }

    makeRoom();
    expect(await verdict()).toBe("stale");
    expect((await store(fresh, TIMEOUT_FACT)).body.memory.verification).toBe("verified");
    expect(readdirSync(asServerSees("mirrors"))).toHaveLength(2);
  });

  test("under the embedded database loses no acknowledged write, and it comes back by itself", {
    timeout: 300_000,
  }, async () => {
    const repo = await served.repository({ "src/http.ts": HTTP_FILE });
    const acknowledged = [];
    let count = 0;
    async function write() {
      const fact = `Rule ${++count} holds`;
      const { status, body } = await store(repo, { fact, citations: "src/http.ts:3" });
      if (status < 300) acknowledged.push(fact);
      return { status, detail: body.detail };
    }
    expect((await write()).status).toBe(201);

    const makeRoom = fill("database");
    let refusal;
    while (!refusal?.detail) refusal = await write();
    expect(refusal).toMatchObject({ detail: expect.stringMatching(/database's disk is full/) });
    await forceCheckpoint();
    await eventually(() => expect(served.log).toContain("waits for room"));
    expect((await served.api("solo").get(`/repos/${repo.name}/facts`)).status).toBeGreaterThanOrEqual(500);
    expect((await fetch(`${served.url}/readyz`)).status).toBe(503);

    makeRoom();
    await eventually(async () => expect((await write()).status).toBe(201));
    const { body } = await served.api("writer").post("/recall", { repository: repo.name, limit: 1000, maxChars: 1e6 });
    expect(body.facts.map(({ fact }) => fact)).toEqual(expect.arrayContaining(acknowledged));
    const listed = (await served.api("writer").get(`/repos/${repo.name}/facts?limit=100`)).body.items;
    expect(listed.map(({ fact }) => fact)).toEqual(expect.arrayContaining(acknowledged));
    // The jobs run again too.
    const number = await pullWithCommand(repo);
    await eventually(async () => {
      const comments = await served.sandbox.as("writer").listIssueComments(repo.name, number);
      expect(comments.filter(({ user }) => user.type === "Bot")).toHaveLength(1);
    });
    expect(await served.stop("SIGTERM")).toBe(0);
  });

  /** PostgreSQL aborts at its next checkpoint on a full disk. Left to itself, it would get there only after many writes. */
  async function forceCheckpoint() {
    const sockets = readdirSync(served.folder).find((name) => name.startsWith("ibid-db-"));
    const client = new pg.Client({ host: join(served.folder, sockets), port: 5432, user: "postgres", ssl: false });
    client.on("error", () => undefined);
    await expect(client.connect().then(() => client.query("CHECKPOINT"))).rejects.toThrow();
    await client.end();
  }

  async function pullWithCommand(repo) {
    const writer = served.sandbox.as("writer");
    await served.pushQuietly(repo, { "b.txt": "two\n" }, { branch: "change", from: "main" });
    const number = await writer.openPull(repo.name, { head: "change" });
    await writer.request("POST", `/repos/${repo.name}/issues/${number}/comments`, { body: "/ibid help" });
    return number;
  }
});
