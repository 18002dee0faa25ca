import { html } from "hono/html";
import type { Pull } from "../model/state.ts";
import type { Markup } from "./layout.ts";
import { tourCommand } from "./tour.ts";

/** On a repository's page, each step has its buttons below it. */
export function tourSteps(
  actions: Partial<Record<"teach" | "merge" | "change" | "look", Markup>> = {},
  pull?: Pull,
): Markup {
  return html`<ol class="steps">
    <li><strong>Teach.</strong> A writer comments <code>${tourCommand(pull)}</code> on a line of a pull request, and Ibid
      answers. A reader's command stores nothing. ${actions.teach}</li>
    <li><strong>Merge.</strong> The fact is <em>pending</em> until the pull request is merged, squashed or rebased.
      ${actions.merge}</li>
    <li><strong>Change the code.</strong> Renaming the file keeps the fact <em>verified</em>. Changing 5 to 30 makes it
      <em>stale</em>. A revert brings it back. ${actions.change}</li>
    <li><strong>Look.</strong> After any step, sign in to Ibid as the writer to see the fact and its verdict.
      ${actions.look}</li>
  </ol>`;
}
