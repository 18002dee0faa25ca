import { mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findPlace } from "../../../lib/client/place.ts";
import { repositoriesOf } from "../../../lib/client/remotes.ts";
import { storeFact } from "../../../lib/client/store.ts";
import { findWorkspace, lastPushedCommit } from "../../../lib/client/workspace.ts";
import { gitRepository } from "../../support/git-repository.ts";

const named = (config) =>
  repositoriesOf(
    Object.entries(config)
      .map((entry) => entry.join("\n"))
      .join("\0"),
    "fix.1",
  );

test.each([
  ["git@github.com:acme/shop.js.git", "acme/shop.js"],
  ["work:acme/shop", "acme/shop"],
  ["ssh://git@ghe.example.com:2222/acme/shop.git/", "acme/shop"],
  ["https://someone@github.com:8443/acme/shop/", "acme/shop"],
  ["https://github.com/acme", null],
  ["/srv/acme/shop.git", null],
  ["../acme/shop", null],
  ["file:///srv/acme/shop", null],
  ["C:/acme/shop", null],
])("the remote %s names %s", (url, repository) => {
  expect(named({ "remote.origin.url": url })).toEqual({ repository, upstream: null });
});

const fork = { "remote.upstream.url": "git@h.test:acme/shop", "remote.origin.url": "git@h.test:me/shop" };
const other = { ...fork, "remote.other.url": "git@h.test:you/shop" };

test.each([
  ["origin by default", fork, "me/shop"],
  ["the fork, though it tracks the upstream", { ...fork, "branch.fix.1.remote": "upstream" }, "me/shop"],
  ["the remote that it tracks", { ...other, "branch.fix.1.remote": "other" }, "you/shop"],
  ["pushDefault", { ...other, "branch.fix.1.remote": "origin", "remote.pushdefault": "other" }, "you/shop"],
  ["pushRemote", { ...other, "branch.fix.1.pushremote": "other", "remote.pushdefault": "origin" }, "you/shop"],
  ["a URL in place of a remote", { ...fork, "branch.fix.1.pushremote": "git@h.test:them/shop" }, "them/shop"],
  [
    "pushurl",
    { "remote.origin.url": "git@h.test:acme/shop", "remote.origin.pushurl": "git@h.test:me/shop" },
    "me/shop",
  ],
  ["insteadOf", { ...fork, "remote.origin.url": "mine:shop", "url.git@h.test:me/.insteadof": "mine:" }, "me/shop"],
])("a branch pushes to %s", (_, config, repository) => {
  expect(named(config)).toEqual({ repository, upstream: "acme/shop" });
});

test("the tree is found from a subfolder, a linked worktree, a detached head and before the first commit", async () => {
  const { git, gitDir, head } = gitRepository({ "src/a.ts": "a\n" });
  const root = realpathSync(dirname(gitDir));
  const expected = { root, gitDir: join(root, ".git"), head, branch: "main", repository: null, upstream: null };
  expect(await findWorkspace(join(root, "src"))).toEqual(expected);

  git("remote", "add", "origin", "git@h.test:acme/shop.git");
  git("worktree", "add", "--detach", "linked");
  const linked = { root: join(root, "linked"), head, branch: null, repository: "acme/shop" };
  expect(await findWorkspace(linked.root)).toMatchObject(linked);

  mkdirSync(join(root, "new"));
  git("init", "--initial-branch=first", "new");
  expect(await findWorkspace(join(root, "new"))).toMatchObject({ head: null, branch: "first" });
  expect(await findWorkspace(gitDir)).toBeNull();
  expect(await findWorkspace(join(root, "missing"))).toBeNull();
});

test("the last pushed commit is the last that this very repository has", async () => {
  const { git, gitDir, commit, head: first } = gitRepository({ a: "1" });
  const [second] = [commit({ a: "2" }), commit({ a: "3" })];
  for (const [remote, owner, pushed] of [
    ["origin", "me", second],
    ["upstream", "acme", first],
  ]) {
    git("remote", "add", remote, `git@h.test:${owner}/shop`);
    git("update-ref", `refs/remotes/${remote}/main`, pushed);
  }
  const workspace = await findWorkspace(dirname(gitDir));
  const found = ["me/shop", "acme/shop", "you/shop"].map((name) => lastPushedCommit(workspace, name));
  expect(await Promise.all(found)).toEqual([second, first, null]);
});

test.each(["upstream", "mirror"])(
  "with origin on another forge, a store says how to name the remote %s",
  async (name) => {
    const { git, gitDir } = gitRepository({ a: "1" });
    git("remote", "add", "origin", "git@gitlab.test:me/shop");
    git("remote", "add", name, "git@h.test:acme/shop");
    const place = await findPlace(dirname(gitDir));
    expect(place.workspace).toMatchObject({ repository: null, upstream: "acme/shop" });
    await expect(storeFact(null, place, undefined, { fact: "Use tabs" })).rejects.toThrow("pass --repo acme/shop");
  },
);

test("IBID_REPOSITORY names the repository in place of every remote", async () => {
  const { git, gitDir } = gitRepository({ a: "1" });
  for (const name of ["origin", "upstream"]) git("remote", "add", name, `git@h.test:${name}/shop`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const found = (value) => vi.stubEnv("IBID_REPOSITORY", value) && findWorkspace(dirname(gitDir));
  expect(await found("acme/app")).toMatchObject({ repository: "acme/app", upstream: null });
  expect(await found("")).toMatchObject({ repository: "origin/shop" });
  for (const wrong of ["app", "acme/..", "a/b/c"]) await expect(found(wrong)).rejects.toThrow("must be owner/name");
});
