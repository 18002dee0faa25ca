import { html } from "hono/html";
import type { Markup } from "./layout.ts";

const HTML_COMMENT = /<!--[\s\S]*?-->/g;
const LINK = /(\[[^[\]\n]+\]\(https?:\/\/[^\s()]+\)|https?:\/\/[^\s<>()]*[^\s<>().,;:!?])/;

function link(markdown: string): Markup {
  const [, label = markdown, url = markdown] = /^\[(.+)\]\((.+)\)$/.exec(markdown) ?? [];
  return html`<a href="${url}" rel="noreferrer">${label}</a>`;
}

/** Shows links to http(s) as links, drops HTML comments, and leaves everything else as text. */
export function commentText(body: string): Markup {
  // Splitting on a captured pattern puts the matches at the odd positions.
  const parts = body.replace(HTML_COMMENT, "").trim().split(LINK);
  return html`<p class="prose">${parts.map((part, index) => (index % 2 ? link(part) : part))}</p>`;
}
