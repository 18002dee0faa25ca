import { HttpError } from "../http-error.ts";
import { installationEvent, installationRepositoriesEvent, type RepositoryContext } from "../shapes/events.ts";
import type { World } from "../world.ts";
import type { Account } from "./accounts.ts";
import { accessOf, appSettings, mayInstall, validateSettings } from "./app-settings.ts";
import { covers, forgetRemoval, installationOf } from "./coverage.ts";
import { publish } from "./publish.ts";
import { type AppSettings, type Installation, timestamp } from "./state.ts";

function announce(world: World, installation: Installation): Promise<void> {
  const onAcknowledged = () => {
    installation.acknowledged = true;
    world.save();
  };
  return publish(world, [{ ...installationEvent(world, installation, "created"), onAcknowledged }]);
}

/** Sends `installation.created` for each installation that the App has not yet acknowledged. */
export async function announceInstallations(world: World): Promise<void> {
  for (const installation of world.state.installations) {
    if (!installation.acknowledged) await announce(world, installation);
  }
}

export async function install(world: World, account: Account): Promise<Installation> {
  const { login } = account;
  if (!mayInstall(world.state, account)) throw new HttpError(403, `The App is private, and not for ${login}`);
  if (installationOf(world.state, login)) throw new HttpError(422, "The App is already installed there");
  const installation = { id: world.nextId(), account: login, createdAt: timestamp(), suspendedAt: null };
  world.state.installations.push(installation);
  await announce(world, installation);
  return installation;
}

export function uninstall(world: World, installation: Installation): Promise<void> {
  world.state.installations = world.state.installations.filter((other) => other !== installation);
  return publish(world, [installationEvent(world, installation, "deleted")]);
}

export function setSuspended(world: World, installation: Installation, suspended: boolean): Promise<void> {
  installation.suspendedAt = suspended ? timestamp() : null;
  return publish(world, [installationEvent(world, installation, suspended ? "suspend" : "unsuspend")]);
}

/** A permission that is taken away goes at once. A new one waits for each installation to accept it. */
export function changeApp({ state, save }: World, changes: Partial<AppSettings>): void {
  const settings = { ...appSettings(state), ...changes };
  validateSettings(state, settings);
  for (const installation of state.installations)
    installation.acceptedPermissions = accessOf(state, installation).permissions;
  state.app = settings;
  save();
}

export function acceptPermissions(world: World, installation: Installation): Promise<void> {
  installation.acceptedPermissions = undefined;
  return publish(world, [installationEvent(world, installation, "new_permissions_accepted")]);
}

/** Adds a repository of the installation's account to it, or removes one. */
export async function setCovered(
  context: RepositoryContext,
  installation: Installation,
  covered: boolean,
): Promise<void> {
  const { world, repository, sender } = context;
  if (covers(installation, repository) === covered) return;
  if (covered) forgetRemoval(world.state, repository);
  else installation.removedRepositoryIds = [...(installation.removedRepositoryIds ?? []), repository.id];
  const accountContext = { world, account: repository.owner, sender };
  await publish(world, installationRepositoriesEvent(accountContext, covered ? "added" : "removed", [repository]));
}
