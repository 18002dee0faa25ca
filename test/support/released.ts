import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliDecompressSync } from "node:zlib";
import { expect } from "vitest";
import { packagePath } from "../../lib/base/package-path.ts";
import { comparable, storedAs } from "./backups.ts";

// For the files that release 0.1.0 wrote. See test/fixtures/README.md.

export const released = (name) => packagePath("test", "fixtures", "0.1.0", name);

export const releasedLines = (name) =>
  readFileSync(released(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export function unpackDataFolder(dataDir) {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  execFileSync("tar", ["-x", "-C", dataDir], { input: brotliDecompressSync(readFileSync(released("data.tar.br"))) });
}

/** Gives a sandbox `acme/shop`, with the very commits that the fixtures cite. */
export async function createShop(sandbox, scratch) {
  const repo = await sandbox.as("org-owner").createRepository("acme", "shop");
  const url = new URL(`${sandbox.url}/${repo}.git`);
  Object.assign(url, { username: "x-access-token", password: sandbox.users.writer.token });
  const git = (...args) => promisify(execFile)("git", args, { env: { PATH: process.env.PATH } });
  await git("clone", "--bare", released("shop.bundle"), join(scratch, "shop.git"));
  await git("-C", join(scratch, "shop.git"), "push", url.href, "main");
  return repo;
}

/** A later release may compute these anew: the key of a statement, and the counters that stamp caches. */
const DERIVED = ["statementKey", "changedIn", "factsVersion", "preferencesVersion"];

/** The database has each of a backup's rows, and no other, in the backup's own tables and columns. */
export async function expectReleasedRows(client, { tables }) {
  const kept = Object.entries(tables).map(([name, { columns, rows }]) => {
    const isKept = (_, index) => !DERIVED.includes(columns[index]);
    return [name, { columns: columns.filter(isKept), rows: rows.map((row) => row.filter(isKept)) }];
  });
  const expected = Object.fromEntries(kept);
  expect(await storedAs(client, expected)).toEqual(comparable(expected));
}
