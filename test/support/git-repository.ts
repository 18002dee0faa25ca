import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { parseCitations } from "../../lib/citations/parse.ts";
import { resolveCitation } from "../../lib/citations/resolve.ts";
import { verifyFact } from "../../lib/citations/verify.ts";
import { GitReader } from "../../lib/git/git-reader.ts";
import { scratchFolder } from "./scratch.ts";

export const REPOSITORY_URL = "https://github.com/acme/shop";

/** A real git repository for one test. A file's value is its content, null to delete it, or `{ linkTo }`. */
export function gitRepository(files, objectFormat = "sha1") {
  const folder = scratchFolder();
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: folder.path, env, encoding: "utf8", stdio: "pipe" }).trim();
  git("init", "--initial-branch=main", `--object-format=${objectFormat}`);
  const gitDir = join(folder.path, ".git");
  const reader = new GitReader(gitDir);
  onTestFinished(() => {
    reader.close();
    folder.remove();
  });

  const repository = {
    git,
    gitDir,
    reader,
    head: "",
    commit(changes) {
      for (const [path, content] of Object.entries(changes)) {
        const file = join(folder.path, path);
        rmSync(file, { force: true, recursive: true });
        if (content === null) continue;
        mkdirSync(dirname(file), { recursive: true });
        if (content.linkTo) symlinkSync(content.linkTo, file);
        else writeFileSync(file, content);
      }
      git("add", "--all", "--force");
      git("commit", "--allow-empty", "--message=change");
      repository.head = git("rev-parse", "HEAD");
      return repository.head;
    },
    /** A fact anchored at the latest commit. */
    async fact(text, written) {
      const at = { reader, fact: text, commit: repository.head, refName: "main" };
      return {
        text,
        citations: await Promise.all(
          parseCitations(written, REPOSITORY_URL).map((parsed) => resolveCitation(at, parsed)),
        ),
      };
    },
    verify: (fact, commit = repository.head) => verifyFact(reader, fact, commit),
  };
  repository.commit(files);
  return repository;
}

/** A fact's verdict, and its first citation's placement, after one commit. */
export async function after(text, cited, before, changes) {
  const repository = gitRepository(before);
  const fact = await repository.fact(text, cited);
  repository.commit(changes);
  const { verdict, placements } = await repository.verify(fact);
  return { verdict, ...placements[0] };
}
