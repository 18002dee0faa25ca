import { type Client, PAGE_SIZE } from "./client.ts";
import { unavailable } from "./failures.ts";

type Permissions = Record<string, string | undefined>;

export interface AppOwner {
  type: "user" | "organization" | "enterprise";
  name: string;
}

/** The App's own settings, and how much of them each installation has accepted. */
export function createAppSettings(client: Client) {
  return {
    async appSettings() {
      const app = await client.read("app", ({ apps }) => apps.getAuthenticated());
      if (!app) throw unavailable({ response: { status: 404, headers: {} } });
      const owner: AppOwner =
        "login" in app.owner
          ? { type: app.owner.type === "Organization" ? "organization" : "user", name: app.owner.login }
          : { type: "enterprise", name: app.owner.slug };
      const permissions: Permissions = app.permissions;
      return { slug: app.slug ?? "", owner, permissions, events: app.events };
    },

    /** Leaves out suspended installations and those on enterprises. `url` is where an owner accepts permissions. */
    acceptedPermissions(): Promise<{ account: string; isPerson: boolean; url: string; permissions: Permissions }[]> {
      return client.list(
        "app",
        ({ paginate, apps }) => paginate.iterator(apps.listInstallations, { per_page: PAGE_SIZE }),
        ({ account, suspended_at, html_url: url, permissions }) =>
          account?.login && !suspended_at
            ? { account: account.login, isPerson: account.type === "User", url, permissions }
            : null,
      );
    },
  };
}
