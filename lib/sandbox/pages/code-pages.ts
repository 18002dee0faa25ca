import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { changedFiles } from "../git/diff.ts";
import {
  findEntry,
  isValidPath,
  listFolder,
  readBlob,
  readCommits,
  readFileAt,
  resolveCommit,
  splitLines,
} from "../git/read.ts";
import { found, HttpError } from "../http-error.ts";
import { checksView } from "./checks-view.ts";
import { diffView } from "./diff-view.ts";
import { saveFile } from "./edits.ts";
import { readForm } from "./guards.ts";
import { field, list, type Markup, page } from "./layout.ts";
import { MARK_LINES_SCRIPT } from "./mark-lines.ts";
import { fileLink, type Place, type PlaceEnv, repositoryNavigation } from "./place.ts";

const LARGEST_SHOWN_BYTES = 1_000_000;
const MOST_PARTS_IN_A_REF = 10;

function isShownAsText(content: Buffer): boolean {
  return content.length <= LARGEST_SHOWN_BYTES && !content.includes(0) && isUtf8(content);
}

/** Both a ref and a path may contain slashes, so the ref is the shortest prefix that resolves to a commit. */
async function splitLocation(gitDir: string, location: string) {
  const parts = location.split("/").filter(Boolean);
  for (let length = 1; length <= Math.min(parts.length, MOST_PARTS_IN_A_REF); length++) {
    const ref = parts.slice(0, length).join("/");
    const commit = await resolveCommit(gitDir, ref);
    if (commit) return { ref, commit, path: parts.slice(length).join("/") };
  }
  throw new HttpError(404, "There is no such branch, tag or commit.");
}

function fileView(content: Buffer): Markup {
  if (!isShownAsText(content)) return html`<p class="muted">This file is binary, or too large to show.</p>`;
  const rows = splitLines(content.toString()).map(
    (text, index) =>
      html`<tr id="L${index + 1}"><td class="number"><a href="#L${index + 1}">${index + 1}</a></td><td>${text}</td></tr>`,
  );
  return html`<div class="box"><div class="listing"><table class="code">${rows}</table></div></div>`;
}

async function folderView(place: Place, ref: string, commit: string, folder: string): Promise<Markup> {
  const entries = await listFolder(place.gitDir, commit, folder);
  const links = (type: "tree" | "blob", suffix: string) =>
    entries
      .filter((entry) => entry.type === type)
      .map(({ path }) => fileLink(place, type, ref, path, posix.basename(path) + suffix));
  return list([...links("tree", "/"), ...links("blob", "")], "No files.");
}

async function browsePage(c: Context<PlaceEnv>) {
  const { place } = c.var;
  const { ref, commit, path } = await splitLocation(place.gitDir, c.req.param("location") ?? "");
  const { type, sha } = found(await findEntry(place.gitDir, commit, path));
  const isEditable = type === "blob" && ref === place.repository.defaultBranch;
  return page(
    c,
    { title: path || place.repo },
    html`${repositoryNavigation(place)}
      <h1>${path || "Files"}</h1>
      <p class="row"><span>At <code>${ref}</code></span>
        ${isEditable && html`<a href="/${place.repo}/edit?path=${encodeURIComponent(path)}">Edit or rename</a>`}</p>
      ${type === "blob" ? fileView(await readBlob(place.gitDir, sha)) : await folderView(place, ref, commit, path)}
      ${MARK_LINES_SCRIPT}`,
  );
}

async function commitPage(c: Context<PlaceEnv>) {
  const { place } = c.var;
  const { gitDir } = place;
  const sha = found(await resolveCommit(gitDir, c.req.param("ref") ?? ""));
  const { message, author, date, parents } = found((await readCommits(gitDir, [sha], 1))[0]);
  const [title = "", ...details] = message.split("\n");
  return page(
    c,
    { title },
    html`${repositoryNavigation(place)}
      <h1>${title}</h1>
      <p class="prose">${details.join("\n").trim()}</p>
      <p><code>${sha.slice(0, 7)}</code> by ${author.name} on ${date.slice(0, 10)}. ${fileLink(place, "tree", sha, "", "Browse its files")}</p>
      <h2>Changed files</h2>
      ${await diffView(gitDir, await changedFiles(gitDir, parents[0], sha))}
      ${checksView(place.repository, sha)}`,
  );
}

async function editPage(c: Context<PlaceEnv>) {
  const { place } = c.var;
  const path = c.req.query("path") ?? "";
  if (!isValidPath(path) || (await findEntry(place.gitDir, "HEAD", path))?.type === "tree") {
    throw new HttpError(422, "Name a file by its path from the top of the repository, such as src/index.ts.");
  }
  const content = await readFileAt(place.gitDir, "HEAD", path);
  // HTML drops a newline directly after <textarea>, so add one to keep the file's own.
  const editor = html`<textarea id="content" name="content" rows="20" spellcheck="false">\n${content?.toString()}</textarea>`;
  return page(
    c,
    { title: `Edit ${path}` },
    html`${repositoryNavigation(place)}
      <h1>${content ? "Edit" : "Add"} ${path}</h1>
      <form method="post">
        ${field("newPath", "Path", html`<input id="newPath" name="newPath" value="${path}" size="50" required>`)}
        ${(!content || isShownAsText(content)) && field("content", "Content", editor)}
        <button class="primary">Push to ${place.repository.defaultBranch}</button>
        <span class="muted">as ${place.writer.login}</span>
      </form>`,
  );
}

export const codePages = new Hono<PlaceEnv>()
  .on("GET", ["/blob/:location{.+}", "/tree/:location{.+}"], browsePage)
  .get("/commit/:ref", commitPage)
  .get("/edit", editPage)
  .post("/edit", async (c) => {
    const { newPath = "", content } = await readForm(c);
    const sha = await saveFile(c.var.place, c.req.query("path") ?? "", newPath, content);
    return c.redirect(`/${c.var.place.repo}?pushed=${sha}`, 303);
  });
