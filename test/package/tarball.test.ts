import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../lib/base/package-path.ts";
import { scratchFolder } from "../support/scratch.ts";
import { execute, expectWorkingDemo, expectWorkingServer, newFolder, npm, writeTimes } from "./installed.ts";

const scratch = scratchFolder();
const project = newFolder(scratch.path, "a project");
const workingFolder = newFolder(scratch.path, "elsewhere");
const installed = join(project, "node_modules", "ibid-memory");
const bin = join(project, "node_modules", ".bin", "ibid");
const readJson = (...segments) => JSON.parse(readFileSync(join(...segments), "utf8"));
const buildTimes = () => [writeTimes(packagePath("dist")), writeTimes(packagePath(".next"))];

let built;
let tarball;
let unpacked;

beforeAll(async () => {
  built = buildTimes();
  [tarball] = JSON.parse(await npm(packagePath(), "pack", "--json", "--pack-destination", scratch.path));
  // With no install scripts and no optional packages, there is no native compiler to lean on.
  const bare = ["--ignore-scripts", "--omit=optional"];
  await npm(project, "install", "--prefix", project, ...bare, join(scratch.path, tarball.filename));
  unpacked = writeTimes(installed);
}, 600_000);

afterAll(scratch.remove);

test("packing a tree that is up to date leaves its build alone", () => {
  expect(buildTimes()).toEqual(built);
});

test("the tarball holds no cache, source, key or path of the machine that built it", () => {
  const paths = tarball.files.map(({ path }) => path).filter((path) => path !== "dist/client.tgz");
  const wanted = /^(dist|\.next\/(server|static)|prisma\/migrations|docs|node_modules\/stemmer)\/|^(\.next\/)?[^/]+$/;
  expect(paths.filter((path) => !wanted.test(path) || /\.(map|nft\.json|stamp|env|tgz)$/.test(path))).toEqual([]);
  expect(tarball.size).toBeLessThan(5 * 2 ** 20);

  const holding = (check) => paths.filter((path) => check(readFileSync(join(installed, path), "utf8")));
  // A checkout at /app shares its name with a folder that the build rightly mentions.
  const checkout = dirname(packagePath()) === "/" ? `"${packagePath()}"` : packagePath();
  expect(holding((text) => text.includes(checkout))).toEqual([]);
  expect(holding((text) => /(previewMode(Id|\w+Key)|encryptionKey)\\?":\s*\\?"[\w+/]/.test(text))).toEqual([]);
});

test("an install gets the versions that Ibid was built and tested with, and needs none of their scripts", () => {
  const versionIn = (folder, name) => readJson(folder, "node_modules", name, "package.json").version;
  for (const [name, wanted] of Object.entries(readJson(installed, "package.json").dependencies)) {
    expect(wanted, `${name} must be pinned`).toBe(versionIn(packagePath(), name));
  }
  expect(versionIn(project, "@prisma/client")).toBe(versionIn(packagePath(), "prisma"));
  const { packages } = readJson(project, "package-lock.json");
  // This one's only checks that the binary which it brings will load.
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([
    "node_modules/@photostructure/sqlite",
  ]);
});

test("the installed history works, with no compiler and no download", async () => {
  const history = (...args) =>
    execute(bin, ["history", ...args], { env: { PATH: process.env.PATH, IBID_HOME: scratch.path } });
  await history("on");
  expect((await history("sql", "SELECT count(*) AS found FROM search_index('word')")).stdout).toBe('{"found":0}\n');
});

test("the installed demo serves its pages, and the installed hook and MCP server recall from it", async () => {
  const { url, github, users, repository, tree: cwd, fact, stop } = await expectWorkingDemo(bin, workingFolder);

  await execute("git", ["remote", "add", "origin", `${github.url}/${repository}.git`], { cwd });
  const env = { PATH: process.env.PATH, IBID_URL: url, IBID_TOKEN: users.writer.ibidToken, IBID_HOME: scratch.path };

  const agent = new Client({ name: "test", version: "1" });
  onTestFinished(() => agent.close());
  await agent.connect(new StdioClientTransport({ command: bin, args: ["mcp"], cwd, env }));
  const { content } = await agent.callTool({ name: "read_memories", arguments: { query: fact.fact } });
  expect(content[0].text).toContain(fact.fact);

  const hook = await execute(bin, ["context"], { cwd, env: { ...env, IBID_HOOK_TIMEOUT_SECONDS: "60" } });
  expect(hook.stdout).toContain(fact.fact);

  expect(await stop()).toBe(0);
  expect(writeTimes(installed)).toEqual(unpacked);
});

test("the installed server starts with no App, and writes nothing where it is installed", async () => {
  await expectWorkingServer(bin, workingFolder);
  expect(writeTimes(installed)).toEqual(unpacked);
});
