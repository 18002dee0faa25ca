import { html } from "hono/html";
import type { Markup } from "./layout.ts";

const CODE = /(?<!`)(?<ticks>`+)(?!`)(?<code>.+?)(?<!`)\k<ticks>(?!`)/;
const HTML_COMMENT = /<!--[\s\S]*?-->/;
const LINK = /\[(?<label>[^[\]\n]+)\]\((?<target>https?:\/\/[^\s()]+)\)/;
const ADDRESS = /(?<address>https?:\/\/[^\s<>()]*[^\s<>().,;:!?])/;
const BOLD = /\*\*(?<bold>[^*\n]+)\*\*/;
const INLINE = new RegExp([CODE, LINK, ADDRESS, BOLD].map(({ source }) => source).join("|"), "g");
const CODE_OR_COMMENT = new RegExp(`${CODE.source}|${HTML_COMMENT.source}`, "g");

function span({ code, label, target, address, bold }: Partial<Record<string, string>>): Markup | undefined {
  if (code) return html`<code>${code.replace(/^ (.*) $/, "$1")}</code>`;
  if (bold) return html`<strong>${bold}</strong>`;
  const url = target ?? address;
  return url ? html`<a href="${url}" rel="noreferrer">${label ?? url}</a>` : undefined;
}

function inline(text: string): (Markup | string | undefined)[] {
  let end = 0;
  const parts = [...text.matchAll(INLINE)].flatMap((match) => {
    const between = text.slice(end, match.index);
    end = match.index + match[0].length;
    return [between, span(match.groups ?? {})];
  });
  return [...parts, text.slice(end)];
}

function block(text: string): Markup {
  const lines = text.split("\n");
  const heading = /^#{1,6} (.*)$/.exec(text)?.[1];
  if (heading) return html`<h4>${inline(heading)}</h4>`;
  if (!lines.every((line) => line.startsWith("- "))) return html`<p class="prose">${inline(text)}</p>`;
  return html`<ul>${lines.map((line) => html`<li>${inline(line.slice(2))}</li>`)}</ul>`;
}

/** As much of Markdown as Ibid writes: headings, lists, code spans, bold and links to http(s). The rest stays text. */
export function commentText(body: string): Markup {
  const visible = body.replace(CODE_OR_COMMENT, (match) => (match.startsWith("`") ? match : ""));
  return html`<div class="markdown">${visible
    .trim()
    .split(/\n{2,}/)
    .map(block)}</div>`;
}
