import { html } from "hono/html";
import type { CheckRun, Repository } from "../model/state.ts";
import type { Markup } from "./layout.ts";
import { commentText } from "./markdown.ts";

function annotationView({ path, start_line, annotation_level, message }: CheckRun["annotations"][number]): Markup {
  return html`<p><span class="badge">${annotation_level}</span> <code>${path}:${start_line}</code> ${message}</p>`;
}

function runView({ name, status, conclusion, output, annotations }: CheckRun): Markup {
  return html`<section class="box">
    <h3>${name} <span class="badge">${conclusion ?? status}</span> ${output.title}</h3>
    ${[output.summary, output.text].map((text) => text && commentText(text))}
    ${annotations.map(annotationView)}
  </section>`;
}

/** The latest run of each check on a commit. */
export function checksView({ checkRuns }: Repository, sha: string): Markup | undefined {
  const latest = new Map(checkRuns.filter(({ headSha }) => headSha === sha).map((run) => [run.name, run]));
  return latest.size > 0 ? html`<h2>Checks</h2>${[...latest.values()].map(runView)}` : undefined;
}
