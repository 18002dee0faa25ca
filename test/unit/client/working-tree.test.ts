import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { verifyFact } from "../../../lib/citations/verify.ts";
import { changedFiles } from "../../../lib/client/changed-files.ts";
import { citeFromTree } from "../../../lib/client/cite.ts";
import { findPlace } from "../../../lib/client/place.ts";
import { ON_DISK, WorkingTree } from "../../../lib/client/working-tree.ts";
import { fakeGitHubToken, fakePrivateKey } from "../../support/fakes.ts";
import { gitRepository } from "../../support/git-repository.ts";
import { scratchFolder } from "../../support/scratch.ts";

const CODE = "// Limits\nexport const API_TIMEOUT = 5;\nexport const RETRIES = 3;\n";
const FACT = "The API timeout is 5 seconds";

function clone() {
  const repository = gitRepository({ "src/http.ts": CODE, "README.md": "Shop\n", ".gitignore": "dist/\n" });
  const at = (path) => join(dirname(repository.gitDir), path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  async function open(folder = ".") {
    const place = await findPlace(at(folder));
    const tree = new WorkingTree(place.workspace, await changedFiles(place.workspace.root));
    onTestFinished(() => tree.close());
    return { place, tree };
  }
  const cite = async (citations, folder?, fact = FACT) =>
    (
      await citeFromTree(
        { ...(await open(folder)), fact, pushed: repository.head, sensitivePaths: async () => [] },
        citations,
      )
    ).map(({ sent }) => sent);
  return { ...repository, at, write, open, cite };
}

function linkSourcesElsewhere({ at }) {
  const outside = scratchFolder();
  onTestFinished(outside.remove);
  writeFileSync(join(outside.path, "http.ts"), CODE);
  rmSync(at("src"), { recursive: true });
  symlinkSync(outside.path, at("src"));
  symlinkSync(join(outside.path, "http.ts"), at("http.ts"));
}

function moveTo({ at, write }, path) {
  rmSync(at("src/http.ts"));
  write(path, CODE);
}

test.each([
  ["an uncommitted edit", ({ write }) => write("src/http.ts", CODE.replace("5", "30")), "stale"],
  ["CRLF line ends", ({ write }) => write("src/http.ts", CODE.replaceAll("\n", "\r\n")), "verified"],
  ["a deletion", ({ at }) => rmSync(at("src/http.ts")), "stale"],
  ["a staged rename", ({ git }) => git("mv", "src", "lib"), "verified"],
  ["a move to an untracked file", (tree) => moveTo(tree, "lib/net.ts"), "verified"],
  ["leaving the index only", ({ git }) => git("rm", "--cached", "src/http.ts"), "verified"],
  ["a move to an ignored file", (tree) => moveTo(tree, "dist/http.ts"), "stale"],
  ["a move to a sensitive file", (tree) => moveTo(tree, "src/.env.http.ts"), "stale"],
  ["links that lead out of the tree", linkSourcesElsewhere, "stale"],
])("a fact is judged by what is on disk after %s", async (_, change, verdict) => {
  const repository = clone();
  const fact = await repository.fact(FACT, "src/http.ts:2");
  change(repository);
  expect((await verifyFact((await repository.open()).tree, fact, ON_DISK)).verdict).toBe(verdict);
});

test("a cited folder is followed when it is renamed on disk", async () => {
  const { fact, at, open } = clone();
  const cited = await fact("The http code is kept together", "src/");
  renameSync(at("src"), at("lib"));
  const { placements } = await verifyFact((await open()).tree, cited, ON_DISK);
  expect(placements).toMatchObject([{ status: "moved", path: "lib" }]);
});

test("a shallow clone finds a fact stale, not pending, though it lacks the fact's commit", async () => {
  const { fact, commit, git, at, open } = clone();
  const cited = await fact(FACT, "src/http.ts:2");
  commit({ "src/http.ts": CODE.replace("5", "30") });
  git("clone", "--depth=1", `file://${at(".")}`, "shallow");
  const { tree } = await open("shallow");
  tree.learnLandings([{ anchored: cited.citations, citations: [{ type: "file", landed: true }] }]);
  expect((await verifyFact(tree, cited, ON_DISK)).verdict).toBe("stale");
});

test("pushed code is cited by its place in the pushed commit, in any spelling, and no code is sent", async () => {
  const { write, at, cite } = clone();
  write("src/http.ts", `// One more line\n${CODE}`);
  const spellings = ["http.ts:3", "src/http.ts#L3", "../src/http.ts:API_TIMEOUT", `${at("src/http.ts")}:3`];
  const pushed = { type: "file", path: "src/http.ts", lineStart: 2, lineEnd: 2 };
  expect(await cite(spellings, "src")).toEqual(spellings.map(() => pushed));
  const link = "https://github.com/acme/shop/blob/main/src/http.ts#L2";
  expect(await cite(`README.md; ${link}; we ran it`, "src")).toEqual([
    { type: "file", path: "README.md" },
    link,
    { type: "text", text: "we ran it" },
  ]);
});

test("unpushed lines, files and folders are sent as snippets, without their secrets", async () => {
  const { write, cite } = clone();
  const [token, key] = [fakeGitHubToken(), fakePrivateKey()];
  write("jobs/auth.ts", `const token = "${token}";\nconst key = \`\n${key}\`;\n`);
  const given = { type: "file", path: "jobs/later.ts", snippet: `use("${token}")` };
  const sent = await cite(["jobs/auth.ts:1", "jobs/auth.ts:6", "jobs/auth.ts", "jobs/", given]);
  expect(sent.map(({ snippet }) => snippet)).toEqual(sent.map(() => expect.stringContaining("[masked]")));
  for (const secret of [token, key.split("\n")[3]]) expect(JSON.stringify(sent)).not.toContain(secret);
});

test.each([
  ["dist/out.js:1", "citation_not_found"],
  [".env:1", "sensitive_path"],
  ["../outside.ts:1", "invalid_request"],
])("%s cannot be cited", async (citation, code) => {
  const { write, cite } = clone();
  for (const path of ["dist/out.js", ".env"]) write(path, CODE);
  await expect(cite(citation)).rejects.toMatchObject({ code });
});
