import type { Role } from "../../domain/access.ts";
import { PAGE_SIZE } from "../../github/client.ts";
import type { Person } from "../../github/people.ts";
import { memberIdsOf } from "../accounts/organizations.ts";
import type { Context } from "../context.ts";
import { accessStamp, type Repository } from "./repository.ts";

// Each of GitHub's answers is cached by itself. A cached role built from cached lists could be two minutes old.

export async function roleOfPerson(
  context: Context,
  repository: Repository,
  person: Person,
  bypassCache: boolean,
): Promise<Role> {
  const { github, recent } = context;
  const { account, installationId } = repository;
  const { userId } = person;
  const stamp = accessStamp(repository);
  const collaborators = (affiliation: "all" | "direct") =>
    recent(`collaborators ${affiliation} ${stamp}`, () => github.collaborators(repository, affiliation));
  const members = account.type === "organization" ? await memberIdsOf(context, { ...account, installationId }) : null;

  // ETags end with each hour's token, so in an hour a list costs its pages, and single look-ups one for each person.
  const pages = Math.floor((members?.size ?? 0) / PAGE_SIZE) + 1;
  const useList = !bypassCache && context.recentVisitors.exceed(pages, repository.id, userId);
  const listed = useList && (await collaborators("all")).get(userId);
  if (listed) return listed;
  // The list leaves out those who read an internal repository as members of its enterprise.
  const role = await recent(`role ${stamp} ${userId}`, () => github.role(repository, person), bypassCache);
  if (role !== "public") return role;
  // Everyone can read a public repository, but its facts are for its collaborators and its owner's members.
  return members?.has(userId) || (await collaborators("direct")).has(userId) ? "read" : "none";
}
