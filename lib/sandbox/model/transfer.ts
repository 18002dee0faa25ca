import { HttpError } from "../http-error.ts";
import { accountJson, organizationJson } from "../shapes/accounts.ts";
import { type RepositoryContext, repositoryEvent } from "../shapes/events.ts";
import type { Account } from "./accounts.ts";
import { forgetRemoval } from "./coverage.ts";
import { publish } from "./publish.ts";
import { addressOf, claimName } from "./repositories.ts";

/** Takes effect at once, where GitHub would wait for a user to accept. The former owner's installation gets no event. */
export async function transferRepository(
  context: RepositoryContext,
  newOwner: Account,
  newName = context.repository.name,
) {
  const { world, repository } = context;
  if (newOwner.login === repository.owner) throw new HttpError(422, "The repository already belongs to this account");
  const name = claimName(world.state, newOwner.login, newName);
  const organization = organizationJson(world, repository.owner);
  const from = organization ? { organization } : { user: accountJson(world, repository.owner) };
  forgetRemoval(world.state, repository);
  repository.formerNames.push(addressOf(repository));
  repository.owner = newOwner.login;
  repository.name = name;
  repository.collaborators = { ...newOwner.members };
  for (const { fork } of world.state.repositories.flatMap(({ pulls }) => pulls)) {
    if (fork?.id === repository.id) fork.owner = newOwner.login;
  }
  await publish(world, repositoryEvent(context, "repository", { action: "transferred", changes: { owner: { from } } }));
}
