import type { Context, ErrorHandler, MiddlewareHandler } from "hono";
import { html } from "hono/html";
import { HttpError } from "../http-error.ts";
import { page } from "./layout.ts";

/** Blocks CSRF and DNS rebinding, since these pages have no sign-in. */
export const ownSiteOnly: MiddlewareHandler = async (c, next) => {
  const { hostname, origin } = new URL(c.req.url);
  const isForeignPost = c.req.method === "POST" && (c.req.header("origin") ?? origin) !== origin;
  if (isForeignPost || !["127.0.0.1", "localhost"].includes(hostname)) {
    throw new HttpError(403, "The sandbox answers only its own pages, at 127.0.0.1 or localhost.");
  }
  await next();
};

/** Most errors here come from the API call that a form made. */
export const showError: ErrorHandler = (error, c) =>
  page(
    c,
    { title: "That did not work", status: error instanceof HttpError ? error.status : 422 },
    html`<h1>That did not work</h1>
      <p class="notice" role="alert">${error.message}</p>
      <p>Go back to try again, or <a href="/">see all repositories</a>.</p>`,
  );

export async function readForm(c: Context): Promise<Record<string, string | undefined>> {
  const fields = new URLSearchParams(await c.req.text());
  // Browsers send every line end of a form as CRLF.
  return Object.fromEntries([...fields].map(([name, value]) => [name, value.replaceAll("\r\n", "\n")]));
}
