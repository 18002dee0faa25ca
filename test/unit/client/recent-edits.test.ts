import { execFileSync } from "node:child_process";
import { symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changedFiles } from "../../../lib/client/changed-files.ts";
import { describeEdits } from "../../../lib/client/edits/terms.ts";
import { recentEdits } from "../../../lib/client/edits/window.ts";
import { findWorkspace } from "../../../lib/client/workspace.ts";
import { scratchFolder } from "../../support/scratch.ts";

const lines = (edited = []) =>
  Array.from({ length: 100 }, (_, n) => `${edited.includes(n) ? "new" : "old"} ${n}\n`).join("");

function tree(files) {
  const { path: root, remove } = scratchFolder();
  onTestFinished(remove);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: root });
  let clock = 1_000_000;
  const write = (path, text) => {
    writeFileSync(join(root, path), text);
    utimesSync(join(root, path), ++clock, clock);
  };
  git("init", "--quiet");
  for (const path of files) write(path, lines());
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message=Start");
  return {
    root,
    git,
    write,
    edits: async () => recentEdits(await findWorkspace(root), await changedFiles(root), () => false),
  };
}

test("the window is the 20 newest files, 8 hunks and 3 lines around each", async () => {
  const names = Array.from({ length: 25 }, (_, n) => `file ${n} é.txt`);
  const { git, write, edits } = tree(names);
  git("config", "diff.context", "50");
  for (const name of names) write(name, lines([10, 50]));
  const window = await edits();
  expect(window.map(({ path }) => path)).toEqual(names.slice(5).reverse());
  const hunk = [" old 7", " old 8", " old 9", "-old 10", "+new 10", " old 11", " old 12", " old 13"];
  expect(window.flatMap(({ hunks }) => hunks)).toEqual(Array(8).fill(hunk));
});

test("a new file is one hunk, and links, binary files and lock files are only named", async () => {
  const { root, write, edits } = tree(["kept.txt"]);
  for (const name of [".env", ".dev.vars", "secrets.yml"]) write(name, "hidden");
  write("image.png", "a\0b");
  write("yarn.lock", "left-pad");
  write("new.ts", "one\ntwo");
  symlinkSync(".env", join(root, "link.txt"));
  expect(Object.fromEntries((await edits()).map(({ path, hunks }) => [path, hunks]))).toEqual({
    "image.png": [],
    "link.txt": [],
    "new.ts": [["+one", "+two"]],
    "yarn.lock": [],
  });
});

test.each([
  [
    "a.ts",
    "const total = roundInvoice(order.lines); // Halves go to even cents",
    "total roundInvoice order lines Halves even cents",
  ],
  ["a.ts", "connect(`\n  hidden.words here\n`, 'hidden')", "connect"],
  ["a.ts", "  hidden\n`;", ""],
  ["a.ts", "// staging login is admin / hidden", ""],
  ["a.py", 'run("""\nhidden(words)\n""")', "run"],
  ["a.yml", "retries: hidden more\nscript: |\n  hidden", "retries script"],
  ["a.sh", "REGION=hidden ./run --as hidden # prod", "REGION"],
  ["a.md", "Invoices are rounded daily.\nhidden", "Invoices rounded daily"],
])("the words of %s with %j are %j", (path, text, expected) => {
  const hunks = [text.split("\n").map((line) => `+${line}`)];
  expect(describeEdits([{ path, hunks }]).terms.join(" ")).toBe(expected);
});
