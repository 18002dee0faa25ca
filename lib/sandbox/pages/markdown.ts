import { html, raw } from "hono/html";
import { createMarkdownParser } from "../../text/markdown.ts";
import type { Markup } from "./layout.ts";

const parser = createMarkdownParser().disable("image");
parser.validateLink = (url) => /^https?:\/\//.test(url);

const { rules } = parser.renderer;
const asText = (markup = "") => parser.utils.escapeHtml(markup.replace(/<!--.*?(?:-->|$)/gs, ""));
rules.html_block = (tokens, index) => asText(tokens[index]?.content);
rules.html_inline = rules.html_block;
// A comment's headings rank below those of the page.
rules.heading_open = () => "<h4>";
rules.heading_close = () => "</h4>";
rules.link_open = (tokens, index) =>
  `<a${parser.renderer.renderAttrs(tokens[index] ?? { attrs: [] })} rel="noreferrer">`;

/** Renders a comment. HTML comments are hidden, other HTML is escaped, and only http(s) links are made. */
export function commentText(body: string): Markup {
  return html`<div class="markdown">${raw(parser.render(body))}</div>`;
}
