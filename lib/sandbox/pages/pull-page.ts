import { type Context, Hono } from "hono";
import { html } from "hono/html";
import type { ChangedFile } from "../git/diff.ts";
import { MERGE_METHODS } from "../git/merge.ts";
import { found } from "../http-error.ts";
import { effectiveRole } from "../model/access.ts";
import { usersOf } from "../model/accounts.ts";
import { pullFiles } from "../model/comment-places.ts";
import { pullOf } from "../model/pulls.ts";
import type { Pull } from "../model/state.ts";
import { checksView } from "./checks-view.ts";
import { awaitsReply, conversation, entryView } from "./conversation.ts";
import { diffView } from "./diff-view.ts";
import { readForm } from "./guards.ts";
import { field, type Markup, page, select } from "./layout.ts";
import { type Place, type PlaceEnv, repositoryNavigation } from "./place.ts";
import { isTourPull, TOUR_LINE, tourCommand } from "./tour.ts";

const MERGE_LABELS = { merge: "Create a merge commit", squash: "Squash and merge", rebase: "Rebase and merge" };

type Draft = Partial<Record<"who" | "path" | "line" | "body" | "problem", string>>;

export function pullBadge({ merge, closedAt }: Pull): Markup {
  const unmerged = closedAt ? "Closed" : "Open";
  return html`<span class="badge">${merge ? "Merged" : unmerged}</span>`;
}

function commentForm(
  { world, repo, repository, writer }: Place,
  pull: Pull,
  files: ChangedFile[],
  typed?: Draft,
): Markup {
  const prefilled = isTourPull(pull) ? { line: String(TOUR_LINE), body: tourCommand(pull) } : {};
  const draft: Draft = typed ?? { who: writer.login, path: files[0]?.path, ...prefilled };
  const people = usersOf(world.state).flatMap(({ login }) => {
    const role = effectiveRole(world.state, repository, login);
    return role ? { value: login, label: `${login} (${role})` } : [];
  });
  const paths = [
    ...files.map(({ path }) => ({ value: path, label: path })),
    { value: "", label: "None: the whole pull request" },
  ];
  return html`<form method="post" action="/${repo}/pull/${pull.number}/comments">
    <div class="row">
      ${field("who", "Comment as", select("who", people, draft.who))}
      ${field("path", "File", select("path", paths, draft.path))}
      ${field("line", "Line", html`<input id="line" name="line" type="number" min="1" value="${draft.line}">`)}
    </div>
    ${field("body", "Text", html`<textarea id="body" name="body" rows="2" required>${draft.body}</textarea>`)}
    <button class="primary">Comment</button>
  </form>`;
}

function mergeForm({ repo, writer }: Place, pull: Pull): Markup {
  const buttons = MERGE_METHODS.map(
    (method) => html`<button name="method" value="${method}">${MERGE_LABELS[method]}</button>`,
  );
  return html`<h2>Merge as ${writer.login}</h2>
    <form class="row" method="post" action="/${repo}/pull/${pull.number}/merge">${buttons}</form>`;
}

async function pullPage(c: Context<PlaceEnv>, refused?: Draft) {
  const { place } = c.var;
  const { repo, repository, gitDir } = place;
  const pull = pullOf(repository, c.req.param("number"));
  const files = await pullFiles(gitDir, pull);
  const entries = conversation(repository, pull);
  const isWaiting = !refused && awaitsReply(entries);
  // The timestamp forces a reload: a refresh to the same URL with a fragment would only scroll.
  const refreshTo = isWaiting ? `/${repo}/pull/${pull.number}?at=${Date.now()}#comments` : undefined;
  return page(
    c,
    { title: `${pull.title} #${pull.number}`, status: refused ? 422 : 200, refreshTo },
    html`${repositoryNavigation(place)}
      <h1>${pull.title} <span class="muted">#${pull.number}</span></h1>
      <p>${pullBadge(pull)} By ${pull.author}, from <code>${pull.fork && `${pull.fork.owner}:`}${pull.head.ref}</code> into <code>${pull.base.ref}</code></p>
      ${refused && html`<p class="notice" role="alert">${refused.problem}</p>`}
      ${pull.merge && isTourPull(pull) && html`<p class="notice" role="status">The code has landed. <a href="/${repo}">Continue the tour</a> by changing it.</p>`}
      <h2>Changed files</h2>
      ${await diffView(gitDir, files)}
      <h2><span id="comments"></span>Comments</h2>
      ${entries.map(entryView)}
      ${isWaiting && html`<p class="notice" role="status">Waiting for Ibid to answer. This page refreshes itself.</p>`}
      ${commentForm(place, pull, files, refused)}
      ${!pull.closedAt && mergeForm(place, pull)}
      ${checksView(repository, pull.head.sha)}`,
  );
}

export const pullPages = new Hono<PlaceEnv>()
  .basePath("/pull/:number")
  .on("GET", ["/", "/files"], (c) => pullPage(c))
  .post("/comments", async (c) => {
    const { world, repo, repository } = c.var.place;
    const { number } = pullOf(repository, c.req.param("number"));
    const draft: Draft = await readForm(c);
    const { who = "", path, line, body = "" } = draft;
    try {
      if (path) await world.as(who).reviewComment(repo, number, { body, path, line: line ? Number(line) : undefined });
      else await world.as(who).issueComment(repo, number, body);
    } catch (error) {
      return pullPage(c, { ...draft, problem: (error as Error).message });
    }
    return c.redirect(`/${repo}/pull/${number}#comments`, 303);
  })
  .post("/merge", async (c) => {
    const { writer, repo, repository } = c.var.place;
    const { number } = pullOf(repository, c.req.param("number"));
    const form = await readForm(c);
    await writer.mergePull(repo, number, found(MERGE_METHODS.find((method) => method === form.method)));
    return c.redirect(`/${repo}/pull/${number}`, 303);
  });
