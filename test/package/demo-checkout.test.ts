import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { gitRepository } from "../support/git-repository.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { execute } from "./installed.ts";

const timeout = (seconds) => `export function connect(url) {\n  return open(url, { timeoutSeconds: ${seconds} });\n}\n`;

/** For each kind of checkout, the options of its clone and its origin. */
const kinds = {
  "no remote": [[], null],
  gitlab: [[], "git@gitlab.example.com:me/app.git"],
  "it's on github": [[], "git@github.example.com:me/app.git"],
  shallow: [["--depth=1"]],
  partial: [["--filter=blob:none"]],
};

test("the lines that the demo prints make each kind of checkout store, recall and re-check", async () => {
  const scratch = scratchFolder();
  const source = gitRepository({ "http.ts": "// To do\n" });
  source.commit({ "http.ts": timeout(5) });
  source.git("config", "uploadpack.allowFilter", "true");
  const paths = Object.entries(kinds).map(([kind, [options, origin]]) => {
    const path = join(scratch.path, kind, "app");
    mkdirSync(dirname(path));
    source.git("clone", ...options, `file://${source.gitDir}`, path);
    if (origin === null) source.git("-C", path, "remote", "remove", "origin");
    if (origin) source.git("-C", path, "remote", "set-url", "origin", origin);
    writeFileSync(join(path, "log.ts"), 'export const level = "info";\n');
    source.git("-C", path, "add", "log.ts");
    source.git("-C", path, "commit", "--message=Not pushed");
    return path;
  });
  const configs = () => paths.map((path) => readFileSync(join(path, ".git", "config"), "utf8"));
  const before = configs();

  // Started in a checkout, where its data folder then is.
  const demo = startIbid(
    ["demo", "--empty", "--port", "0", ...paths.flatMap((path) => ["--repo", path])],
    {},
    paths[0],
  );
  onTestFinished(() => demo.stop().then(scratch.remove));
  await demo.ready();
  await expect.poll(() => demo.output.stdout).toContain("Ctrl+C");
  expect(demo.output.stderr).toMatch(/shallow.app is a shallow clone.*partial.app is a partial clone/s);
  const blocks = demo.output.stdout.match(/^ {2}cd .*\n(?: {2}export .*\n)+/gm);
  expect(new Set(blocks.map((block) => /IBID_REPOSITORY=(.*)/.exec(block)[1])).size).toBe(paths.length);

  for (const [index, path] of paths.entries()) {
    const env = { PATH: process.env.PATH, HOME: scratch.path, IBID_HOOK_TIMEOUT_SECONDS: "60" };
    const ibid = async (...args) =>
      (await execute("sh", ["-ec", `${blocks[index]} ibid "$@" </dev/null`, "sh", ...args], { env })).stdout;
    const json = async (...args) => JSON.parse(await ibid(...args, "--output", "json"));
    const store = async (fact, cited) => (await json("remember", fact, "--cite", cited)).memory;
    const write = (name, text) => writeFileSync(join(path, name), text);

    const copied = await store("Connections time out after 5 seconds.", "http.ts:2");
    const early = await store("The log level is info by default.", "log.ts:1");
    expect(source.git("-C", path, "status", "--porcelain"), path).toBe("");
    write("retry.ts", "export const maxRetries = 3;\n");
    source.git("-C", path, "add", "retry.ts");
    source.git("-C", path, "commit", "--message=Retry");
    write("pool.ts", "export const poolSize = 8;\n");
    const unpushed = await store("A request is retried at most 3 times.", "retry.ts:1");
    const uncommitted = await store("The pool holds 8 connections.", "pool.ts:1");
    const recalled = await ibid("context");
    for (const { fact, verification } of [copied, early, unpushed, uncommitted]) {
      expect(verification, path).toBe("verified");
      expect(recalled, path).toContain(fact);
    }

    write("http.ts", timeout(9));
    source.git("-C", path, "commit", "--message=Wait longer", "http.ts");
    write("log.ts", 'export const level = process.env.LEVEL ?? "info";\n');
    const due = (await json("recheck")).items.map(({ memory }) => memory.id);
    expect(due.sort(), path).toEqual([copied.id, early.id].sort());
    await ibid("recheck", early.id, "holds");
    await ibid("recheck", copied.id, "wrong", "--fact", "Connections time out after 9 seconds.");
    expect(await ibid("recall"), path).toMatch(/^(?!.*after 5 seconds)(?=.*after 9 seconds)(?=.*3 times)/s);
    expect((await json("recheck")).items, path).toEqual([]);
  }
  expect(configs()).toEqual(before);
});
