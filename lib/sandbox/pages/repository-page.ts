import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { type Commit, readCommits, resolveCommit } from "../git/read.ts";
import { found } from "../http-error.ts";
import { revertLastCommit } from "./edits.ts";
import { readForm } from "./guards.ts";
import { field, list, type Markup, page } from "./layout.ts";
import { appLink, fileLink, type Place, type PlaceEnv, repositoryNavigation } from "./place.ts";
import { pullBadge } from "./pull-page.ts";
import { findTourFile, latestTourPull, openTourPull, raiseTimeout, renameTourFile } from "./tour.ts";
import { tourSteps } from "./tour-steps.ts";

const RECENT_COMMITS = 8;
const PUSHES = new Map([
  ["rename", renameTourFile],
  ["raise", raiseTimeout],
  ["revert", revertLastCommit],
]);

function commitLine({ repo }: Place, { sha, message }: Commit): Markup {
  return html`<a href="/${repo}/commit/${sha}"><code>${sha.slice(0, 7)}</code></a> ${message.split("\n")[0]}`;
}

async function tour(place: Place): Promise<Markup> {
  const { repo, repository, writer } = place;
  const pull = latestTourPull(repository);
  const file = await findTourFile(place);
  const pushButton = (push: string, label: string, enabled: unknown) =>
    html`<button name="push" value="${push}" ${!enabled && "disabled"}>${label}</button>`;
  return tourSteps(
    {
      teach: html`<form class="row" method="post" action="/${repo}/tour">
      <button class="${!pull && "primary"}">Open the tour pull request</button>
    </form>`,
      merge:
        pull &&
        html`<p class="row"><a href="/${repo}/pull/${pull.number}">Go to pull request #${pull.number}</a> ${pullBadge(pull)}</p>`,
      change: html`<form class="row" method="post" action="/${repo}/push">
        ${pushButton("rename", "Rename the file", file)}
        ${pushButton("raise", "Change 5 to 30", file?.saysFive)}
        ${pushButton("revert", "Revert the last commit", pull?.merge)}
      </form>
      <p class="muted">Each button pushes to ${repository.defaultBranch} as ${writer.login}.
        ${file ? html`The file is now ${fileLink(place, "blob", repository.defaultBranch, file.path)}.` : "They need the tour's file there."}</p>`,
      look: html`<p>${appLink(place, "See the fact in Ibid")} <span class="muted">as ${writer.login}</span></p>`,
    },
    pull,
  );
}

async function repositoryPage(c: Context<PlaceEnv>) {
  const { place } = c.var;
  const { repo, repository, gitDir } = place;
  const head = await resolveCommit(gitDir, "HEAD");
  const commits = head ? await readCommits(gitDir, [head], RECENT_COMMITS) : [];
  const pushed = commits.find(({ sha }) => sha === c.req.query("pushed"));
  const pulls = repository.pulls
    .toReversed()
    .map((pull) => html`<a href="/${repo}/pull/${pull.number}">#${pull.number} ${pull.title}</a> ${pullBadge(pull)}`);
  return page(
    c,
    { title: repo },
    html`${repositoryNavigation(place)}
      <h1>${repo}</h1>
      ${pushed && html`<p class="notice" role="status">Pushed to ${repository.defaultBranch}: ${commitLine(place, pushed)}</p>`}
      <h2>Guided tour</h2>
      ${await tour(place)}
      <h2>Pull requests</h2>
      ${list(pulls, "None yet.")}
      <h2>Recent commits on ${repository.defaultBranch}</h2>
      ${list(
        commits.map((commit) => commitLine(place, commit)),
        "None yet.",
      )}
      <h2>Edit or rename any file</h2>
      <form class="row" action="/${repo}/edit">
        ${field("path", "File path", html`<input id="path" name="path" placeholder="README.md" required>`)}
        <button>Edit file</button>
      </form>`,
  );
}

export const repositoryPages = new Hono<PlaceEnv>()
  .get("/", repositoryPage)
  .post("/tour", async (c) => c.redirect(`/${c.var.place.repo}/pull/${await openTourPull(c.var.place)}`, 303))
  .post("/push", async (c) => {
    const push = found(PUSHES.get((await readForm(c)).push ?? ""));
    return c.redirect(`/${c.var.place.repo}?pushed=${await push(c.var.place)}`, 303);
  });
