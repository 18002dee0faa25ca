import { grants, neededEvents, neededPermissions } from "../../base/app-access.ts";
import type { Actor } from "../../domain/access.ts";
import { appSettingsUrl } from "../../domain/setup.ts";
import { requireOperator } from "../accounts/operators.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";

/** Compares the App on GitHub with what this release needs, since an upgrade cannot change an existing App. */
export async function getApp(context: Context, actor: Actor) {
  requireOperator(context, actor);
  const { github, githubUrl } = context;
  const { slug, owner, permissions, events } = await github.appSettings();
  const needed = Object.entries(neededPermissions).map(([name, need]) => ({ name, ...need }));
  const granted = needed.filter(({ name, access }) => grants(permissions[name], access));
  return {
    owner,
    settingsUrl:
      owner.type === "enterprise"
        ? `${githubUrl}/enterprises/${owner.name}/settings/apps/${slug}`
        : appSettingsUrl(githubUrl, owner.type === "organization" ? owner.name : null, slug),
    allowedAccounts: context.allowedAccounts ?? null,
    missingPermissions: needed.filter((need) => !granted.includes(need)),
    missingEvents: Object.entries(neededEvents)
      .filter(([name]) => !events.includes(name))
      .map(([name, without]) => ({ name, without })),
    pendingInstallations: (await github.acceptedPermissions())
      .filter(({ account }) => serves(context, account))
      .map(({ account, url, permissions: accepted, isPerson }) => ({
        account,
        url,
        missingPermissions: granted.filter(
          // A person's installation gets no permission that is about organizations.
          ({ name, access }) => !grants(accepted[name], access) && !(isPerson && name === "members"),
        ),
      }))
      .filter(({ missingPermissions }) => missingPermissions.length > 0),
  };
}
