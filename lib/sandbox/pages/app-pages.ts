import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { found } from "../http-error.ts";
import { APP, findAccount } from "../model/accounts.ts";
import { mayInstall } from "../model/app-settings.ts";
import { installationOf } from "../model/coverage.ts";
import { install } from "../model/installations.ts";
import { parseManifest, register, settingsFrom } from "../model/registration.ts";
import type { World } from "../world.ts";
import { ownSiteOnly, readForm, showError } from "./guards.ts";
import { field, page } from "./layout.ts";

/** The account whose settings are shown when no organization is named, since the sandbox's pages have no sign-in. */
const VISITOR = "solo";

/** The pages to create the App from a manifest, install it, and change its webhook URL. */
export function createAppPages(world: World) {
  const ownerOf = (c: Context) => found(findAccount(world.state, c.req.param("org") ?? VISITOR));
  const settings = (path: string) => [`/settings/apps/${path}`, `/organizations/:org/settings/apps/${path}`];

  const installable = () => world.state.accounts.filter((account) => mayInstall(world.state, account));

  return new Hono()
    .onError(showError)
    .on("POST", settings("new"), async (c) => {
      const { manifest } = await readForm(c);
      const parsed = parseManifest(manifest);
      const { permissions } = settingsFrom(world, parsed, ownerOf(c));
      const asked = Object.entries(permissions).map(([what, access]) => html`<li>${what}: ${access}</li>`);
      return page(
        c,
        { title: "Create GitHub App" },
        html`<h1>Create ${parsed.name}</h1>
          <p>The sandbox has one App. This makes it anew, installed nowhere.</p>
          <ul>${asked}</ul>
          <form method="post" action="create?${new URLSearchParams(c.req.query()).toString()}">
            <input type="hidden" name="manifest" value="${manifest}">
            <button>Create GitHub App for ${ownerOf(c).login}</button>
          </form>`,
      );
    })
    .on("POST", settings("create"), ownSiteOnly, async (c) => {
      const manifest = parseManifest((await readForm(c)).manifest);
      const query = new URLSearchParams({ ...c.req.query(), code: register(world, manifest, ownerOf(c)) });
      return c.redirect(`${manifest.redirect_url}?${query}`);
    })
    .on(["GET", "POST"], settings(APP.slug), ownSiteOnly, async (c) => {
      if (c.req.method === "POST") world.webhookUrl = (await readForm(c)).url;
      const url = field("url", "Webhook URL", html`<input id="url" name="url" value="${world.webhookUrl}">`);
      return page(
        c,
        { title: "The App's settings" },
        html`<h1>The App's settings</h1><form method="post">${url}<button>Save changes</button></form>`,
      );
    })
    .on("GET", [`/apps/${APP.slug}`, `/apps/${APP.slug}/installations/new`], ownSiteOnly, (c) => {
      const buttons = installable().map(
        ({ login }) => html`<button class="account" name="login" value="${login}">${login}</button>`,
      );
      return page(
        c,
        { title: "Install" },
        html`<h1>Install ${APP.name}</h1>
          <form method="post" action="/apps/${APP.slug}/installations">${buttons}</form>`,
      );
    })
    .post(`/apps/${APP.slug}/installations`, ownSiteOnly, async (c) => {
      const { login } = await readForm(c);
      const account = found(installable().find((each) => each.login === login));
      const { id } = installationOf(world.state, account.login) ?? (await install(world, account));
      const next = world.registration?.manifest.setup_url;
      return c.redirect(next ? `${next}?installation_id=${id}&setup_action=install` : "/");
    });
}
