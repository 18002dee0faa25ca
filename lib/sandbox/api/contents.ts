import { posix } from "node:path";
import { type Context, Hono } from "hono";
import { findEntry, listFolder, listRefs, readBlob, readCommits, resolveCommit, type TreeEntry } from "../git/read.ts";
import { found, HttpError } from "../http-error.ts";
import { repositoryUrls } from "../shapes/repositories.ts";
import type { Rest } from "../shapes/schemas.ts";
import { encodePath } from "../user-client.ts";
import type { RepositoryEnv } from "./context.ts";

export async function commitNamed(c: Context<RepositoryEnv>, ref: string): Promise<string> {
  const sha = await resolveCommit(c.var.world.gitDir(c.var.repository), ref);
  if (!sha) throw new HttpError(422, `No commit found for SHA: ${ref}`);
  return sha;
}

function entryJson(c: Context<RepositoryEnv>, commit: string, { path, sha, size, type }: TreeEntry) {
  const { api, web } = repositoryUrls(c.var.world, c.var.repository);
  const links = {
    self: `${api}/contents/${encodePath(path)}?ref=${commit}`,
    git: `${api}/git/${type}s/${sha}`,
    html: `${web}/${type}/${commit}/${encodePath(path)}`,
  };
  return {
    type: type === "tree" ? "dir" : "file",
    name: posix.basename(path),
    path,
    sha,
    size,
    url: links.self,
    git_url: links.git,
    html_url: links.html,
    download_url: null,
    _links: links,
  } satisfies Rest<"content-directory">[number];
}

async function getContents(c: Context<RepositoryEnv>): Promise<Response> {
  const gitDir = c.var.world.gitDir(c.var.repository);
  const commit = found(await resolveCommit(gitDir, c.req.query("ref") ?? "HEAD"));
  const entry = found(await findEntry(gitDir, commit, c.req.param("path") ?? ""));
  if (entry.type === "tree")
    return c.json((await listFolder(gitDir, commit, entry.path)).map((child) => entryJson(c, commit, child)));
  const content = entry.type === "blob" ? await readBlob(gitDir, entry.sha) : Buffer.alloc(0);
  if (c.req.header("accept")?.includes(".raw")) {
    return c.body(new Uint8Array(content), 200, { "content-type": "application/vnd.github.raw" });
  }
  return c.json({
    ...entryJson(c, commit, entry),
    type: "file",
    encoding: "base64",
    content: content.toString("base64"),
  } satisfies Rest<"content-file">);
}

export const contentRoutes = new Hono<RepositoryEnv>()
  .on("GET", ["/contents", "/contents/", "/contents/:path{.+}"], getContents)
  .get("/git/ref/:ref{.+}", async (c) => {
    const refs = await listRefs(c.var.world.gitDir(c.var.repository));
    if (refs.size === 0) throw new HttpError(409, "Git Repository is empty.");
    const ref = `refs/${c.req.param("ref")}`;
    const sha = found(refs.get(ref));
    const { api } = repositoryUrls(c.var.world, c.var.repository);
    return c.json({
      ref,
      node_id: `REF_${ref}`,
      url: `${api}/git/${encodePath(ref)}`,
      object: { type: "commit", sha, url: `${api}/git/commits/${sha}` },
    } satisfies Rest<"git-ref">);
  })
  .get("/commits/:ref{.+}", async (c) => {
    const { world, repository } = c.var;
    const sha = await commitNamed(c, c.req.param("ref"));
    if (c.req.header("accept")?.includes(".sha")) return c.text(sha);
    const { message, author, committer, tree, parents } = found(
      (await readCommits(world.gitDir(repository), [sha], 1))[0],
    );
    const { api, web } = repositoryUrls(world, repository);
    return c.json({
      sha,
      node_id: `C_${sha}`,
      url: `${api}/commits/${sha}`,
      html_url: `${web}/commit/${sha}`,
      comments_url: `${api}/commits/${sha}/comments`,
      author: null,
      committer: null,
      commit: {
        message,
        author,
        committer,
        url: `${api}/git/commits/${sha}`,
        comment_count: 0,
        tree: { sha: tree, url: `${api}/git/trees/${tree}` },
      },
      parents: parents.map((parent) => ({ sha: parent, url: `${api}/commits/${parent}` })),
    } satisfies Rest<"commit">);
  });
