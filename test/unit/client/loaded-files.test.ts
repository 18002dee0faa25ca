import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { filesLoadedBy } from "../../../lib/client/loaded-files.ts";
import { scratchFolder } from "../../support/scratch.ts";

const folder = scratchFolder();
afterAll(folder.remove);

function tree(name) {
  const root = join(folder.path, name);
  mkdirSync(root);
  writeFileSync(join(root, "AGENTS.md"), "- Use pnpm.\n");
  return root;
}

test("an agent loads its own files, and no other agent's", () => {
  const root = tree("plain");
  expect(filesLoadedBy("claude", root)).toEqual(["**/CLAUDE.md", ".claude/rules/**", "AGENTS.md"]);
  writeFileSync(join(root, "CLAUDE.md"), "- Use tabs.\n");
  expect(filesLoadedBy("claude", root)).toEqual(["**/CLAUDE.md", ".claude/rules/**"]);
  expect(filesLoadedBy("codex", root)).toEqual(["AGENTS.md"]);
  expect([filesLoadedBy(undefined, root), filesLoadedBy("codex", undefined)]).toEqual([undefined, undefined]);
});

test("it also loads what its file links to or imports, inside the tree", () => {
  const root = tree("linked");
  symlinkSync("AGENTS.md", join(root, "GEMINI.md"));
  writeFileSync(join(root, "CLAUDE.md"), "@AGENTS.md\nSee @docs/style.md, @../private.md and me@example.md\n");
  expect(filesLoadedBy("gemini", root)).toEqual(["**/GEMINI.md", "AGENTS.md"]);
  expect(filesLoadedBy("claude-code", root).slice(2)).toEqual(["AGENTS.md", "docs/style.md"]);
});
