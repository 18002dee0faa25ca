import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createMirrors } from "../../lib/git/mirror-cache.ts";
import { damages, loosePath, MANY_FILES } from "../support/damages.ts";
import { gitRepository } from "../support/git-repository.ts";
import { scratchFolder } from "../support/scratch.ts";

const KB = 1024;
const keepAll = async (ids) => ids;
const bulk = (kilobytes) => ({ "bulk.bin": randomBytes(kilobytes * KB), "a.txt": "one\n" });
const remoteOf = ({ gitDir }, token = async () => "token") => ({ url: gitDir, token, refsVersion: 0 });

function cache() {
  const scratch = scratchFolder();
  const folder = join(scratch.path, "mirrors");
  onTestFinished(scratch.remove);
  return {
    folder,
    onDisk: () => readdirSync(folder).sort(),
    open(options = {}) {
      const mirrors = createMirrors(folder, { idleMs: 0, ...options });
      onTestFinished(mirrors.close);
      return mirrors;
    },
  };
}

const linesAt = async ({ reader }, commit, path = "a.txt") =>
  (await reader.text((await reader.entry(commit, path)).id)).lines;

test("the least recently used go first, those of an earlier process count, and one larger than the cap stays", async () => {
  const [{ open, onDisk, folder }, remote] = [cache(), remoteOf(gitRepository(bulk(400)))];
  const mirrors = open({ maxBytes: 1200 * KB });
  for (const id of [1n, 2n, 1n, 3n]) await mirrors.of(id).resolve(remote, "main");
  await vi.waitFor(() => expect(mirrors.usage().repositories).toBe(2), 60_000);
  expect(onDisk()).toEqual(["1.git", "3.git"]);
  expect(mirrors.usage().bytes).toBeGreaterThan(800 * KB);
  mirrors.close();

  mkdirSync(join(folder, "4.git"));
  writeFileSync(join(folder, "4.git", "half a fetch"), randomBytes(500 * KB));
  const next = open({ maxBytes: 1200 * KB });
  await next.sweep(keepAll);
  expect([onDisk(), next.usage()]).toEqual([["1.git", "3.git"], mirrors.usage()]);

  const commit = await next.of(5n).resolve(remoteOf(gitRepository(bulk(1500))), "main");
  await next.sweep(keepAll);
  expect([onDisk(), await linesAt(next.of(5n), commit)]).toEqual([["5.git"], ["one"]]);
  rmSync(folder, { recursive: true });
  await next.sweep(keepAll);
  expect(next.usage()).toEqual({ bytes: 0, repositories: 0 });
});

test("a mirror in use is not evicted, and a reader that outlasts its mirror gets it back, with a fork's commit", async () => {
  const [{ open, onDisk }, origin] = [cache(), gitRepository({ "a.txt": "one\n" })];
  const first = origin.head;
  origin.git("checkout", "--detach");
  origin.git("update-ref", "refs/pull/1/head", origin.commit({ "a.txt": "two\n" }));
  const mirrors = open({ maxBytes: 1, mirrorsInMemory: 1 });
  const held = mirrors.of(1n);
  const commit = await held.resolve(remoteOf(origin), "refs/pull/1/head");
  const reading = linesAt(held, first);
  expect([await held.evict(0), await reading, await held.evict(60_000)]).toEqual([false, ["one"], false]);

  await mirrors.of(2n).resolve(remoteOf(origin), "main");
  await mirrors.sweep(keepAll);
  expect(onDisk()).toEqual(["2.git"]);
  expect([await held.reader.descendsFrom(commit, first), await linesAt(held, commit)]).toEqual([true, ["two"]]);
  expect(mirrors.of(1n)).toBe(held);

  await mirrors.sweep(async () => []);
  await expect(held.reader.has(first)).rejects.toMatchObject({ code: "github_unavailable" });
  expect(onDisk()).toEqual([]);
});

test("many repositories share a few fetches and readers", async () => {
  const origin = gitRepository({ "a.txt": "one\n" });
  const mirrors = cache().open({ firstFetches: 2, readers: 2 });
  const waiting = [];
  const remote = remoteOf(origin, () => new Promise((resolve) => waiting.push(resolve)));
  const all = [1n, 2n, 3n, 4n, 5n, 6n].map((id) => mirrors.of(id));
  const commits = Promise.all(all.map((mirror) => mirror.resolve(remote, "main")));
  for (let round = 0; round < 3; round++) {
    await vi.waitFor(() => expect(waiting).toHaveLength(2), 60_000);
    for (const grant of waiting.splice(0)) grant("token");
  }
  expect(await commits).toEqual(Array(6).fill(origin.head));
  expect(await Promise.all(all.map((mirror) => linesAt(mirror, origin.head)))).toEqual(Array(6).fill(["one"]));
});

test("what a mirror has lost is never called absent, and what it never had costs no fetch", async () => {
  const [{ open, folder }, origin] = [cache(), gitRepository({ ...MANY_FILES, "a.txt": "one\n" })];
  const [first, path] = [origin.head, join(folder, "1.git")];
  const mirror = open().of(1n);
  const token = vi.fn(async () => "token");
  const remote = remoteOf(origin, token);
  await mirror.resolve(remote, "main");
  const [middle, last] = [origin.commit({ "a.txt": "two\n" }), origin.commit({ "a.txt": "three\n" })];
  await mirror.resolve(remote, last);

  token.mockClear();
  expect(await mirror.reader.has("1".repeat(40))).toBe(false);
  await expect(mirror.reader.changes("1".repeat(40), last)).rejects.toThrow(/diff-tree/);
  expect(token).not.toHaveBeenCalled();
  rmSync(loosePath(path, middle));
  expect(await mirror.reader.descendsFrom(last, first)).toBe(true);
  for (const name of ["a bit flipped in a pack's index", "a bit flipped in a pack", "a missing pack"]) {
    mirror.reader.forget();
    damages[name](path, { first });
    expect([await mirror.reader.has(last), await mirror.reader.descendsFrom(last, first)], name).toEqual([true, true]);
  }
});

test("a mirror of many packs is packed into one, which keeps a commit that was forced away", async () => {
  const [{ open, folder }, origin] = [cache(), gitRepository({ ...MANY_FILES, "a.txt": "one\n" })];
  const [mirror, packs, forced] = [open().of(1n), join(folder, "1.git/objects/pack"), origin.head];
  await mirror.resolve(remoteOf(origin), "main");
  for (const name of readdirSync(packs).filter((file) => /\.(?:pack|idx)$/.test(file))) {
    for (let copy = 0; copy < 50; copy++) copyFileSync(join(packs, name), join(packs, name.replace("-", `-${copy}`)));
  }
  writeFileSync(join(packs, "tmp_pack_abandoned"), "");
  origin.git("commit", "--amend", "--message=rewritten");
  await mirror.resolve({ ...remoteOf(origin), refsVersion: 1 }, "main");
  expect(readdirSync(packs).filter((file) => file.endsWith(".pack"))).toHaveLength(1);
  expect(existsSync(join(packs, "tmp_pack_abandoned"))).toBe(false);
  expect([await linesAt(mirror, forced), await mirror.reader.has("1".repeat(40))]).toEqual([["one"], false]);
});

test("a mirror can fetch where git creates SHA-256 repositories by default", async () => {
  const [{ open, folder }, origin] = [cache(), gitRepository({ "a.txt": "one\n" })];
  const wrapper = `#!/bin/sh\nPATH='${process.env.PATH}' GIT_DEFAULT_HASH=sha256 exec git "$@"\n`;
  writeFileSync(join(folder, "..", "git"), wrapper, { mode: 0o755 });
  vi.stubEnv("PATH", join(folder, ".."));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await open().of(1n).resolve(remoteOf(origin), "main")).toBe(origin.head);
});
