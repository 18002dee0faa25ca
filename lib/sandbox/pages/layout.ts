import type { Context } from "hono";
import { html, raw } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { MARK_LINES_HASH } from "./mark-lines.ts";
import { STYLE } from "./style.ts";

/** Made by the `html` tag, which escapes everything put into it but other markup. */
export type Markup = ReturnType<typeof html>;

const CONTENT_POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src '${MARK_LINES_HASH}'; img-src data:; frame-ancestors 'none'`;

interface PageOptions {
  title: string;
  status?: ContentfulStatusCode;
  /** A URL to redirect to after one second. */
  refreshTo?: string;
}

export function page(c: Context, { title, status = 200, refreshTo }: PageOptions, content: Markup) {
  c.header("content-security-policy", CONTENT_POLICY);
  c.header("cache-control", "no-cache");
  return c.html(
    html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta name="viewport" content="width=device-width, initial-scale=1">
          ${refreshTo && html`<meta http-equiv="refresh" content="1; url=${refreshTo}">`}
          <title>${title} · Sandbox</title>
          <link rel="icon" href="data:,">
          <style>${raw(STYLE)}</style>
        </head>
        <body>
          <header><a href="/"><strong>Sandbox</strong></a>: a stand-in for GitHub on this machine. Nothing here reaches github.com.</header>
          <main>${content}</main>
        </body>
      </html>`,
    status,
  );
}

/** A label above a control whose id is `id`. */
export function field(id: string, label: string, control: Markup): Markup {
  return html`<div class="field"><label for="${id}">${label}</label>${control}</div>`;
}

export function select(name: string, options: { value: string; label: string }[], chosen?: string): Markup {
  const items = options.map(
    ({ value, label }) => html`<option value="${value}" ${value === chosen && "selected"}>${label}</option>`,
  );
  return html`<select id="${name}" name="${name}">${items}</select>`;
}

export function list(items: Markup[], whenEmpty: string): Markup {
  if (items.length === 0) return html`<p class="muted">${whenEmpty}</p>`;
  return html`<ul class="box">${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}
