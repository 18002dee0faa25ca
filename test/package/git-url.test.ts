import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../lib/base/package-path.ts";
import { scratchFolder } from "../support/scratch.ts";
import { execute, expectWorkingDemo, expectWorkingServer, newFolder, npm } from "./installed.ts";

const actionIds = (folder) =>
  Object.keys(JSON.parse(readFileSync(join(folder, ".next/server/server-reference-manifest.json"), "utf8")).node);
const buildOf = (folder) => [readFileSync(join(folder, ".next/BUILD_ID"), "utf8"), actionIds(folder).sort()];

// Each install fetches the build tools and builds everything, which takes minutes.
describe.runIf(process.env.LONG_FAULTS)("a git URL", { timeout: 1_200_000 }, () => {
  let scratch;
  let url;

  // Only what is committed reaches an install, so the working tree is committed to a repository of its own.
  beforeAll(async () => {
    scratch = scratchFolder();
    const cwd = newFolder(scratch.path, "origin");
    const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    const names = (await execute("git", listing, { cwd: packagePath() })).stdout.split("\0").filter(Boolean);
    for (const name of names) if (existsSync(packagePath(name))) cpSync(packagePath(name), join(cwd, name));
    const git = (...args) =>
      execute("git", ["-c", "user.name=Test", "-c", "user.email=t@example.com", ...args], { cwd });
    await git("init", "--quiet");
    await git("add", ".");
    await git("commit", "--quiet", "--no-gpg-sign", "--message=Start");
    url = `git+${pathToFileURL(cwd)}`;
  });

  afterAll(() => scratch.remove());

  test.for([
    { where: "globally", flags: ["--global"], bin: "bin/ibid", modules: "lib/node_modules" },
    { where: "in a project", flags: [], bin: "node_modules/.bin/ibid", modules: "node_modules" },
  ])("installs $where, and builds what the checkout built", async ({ where, flags, bin, modules }) => {
    const prefix = newFolder(scratch.path, where);
    await npm(prefix, "install", ...flags, "--prefix", prefix, url);

    const cwd = newFolder(scratch.path, `${where} data`);
    const demo = await expectWorkingDemo(join(prefix, bin), cwd);
    expect(await demo.stop()).toBe(0);
    await expectWorkingServer(join(prefix, bin), cwd);
    expect(buildOf(join(prefix, modules, "ibid-memory"))).toEqual(buildOf(packagePath()));
  });
});
