import type { Actor } from "../../domain/access.ts";
import { decideDefaultPolicy, type PolicyStatus } from "../../domain/policy.ts";
import { parseRequest, statusRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { openRepository } from "../repositories/open-repository.ts";

export async function getStatus(context: Context, actor: Actor, input: unknown): Promise<PolicyStatus> {
  const { repository, surface } = parseRequest(statusRequest, input);
  if (repository) await openRepository(context, actor, repository, "recall");
  return policyFor(context, actor, surface);
}

/** A token that is bound to a surface keeps it, whatever the request says. */
export async function policyFor(context: Context, actor: Actor, surface: string | undefined): Promise<PolicyStatus> {
  return decideDefaultPolicy({
    inOrganization: await isInAnOrganization(context, actor),
    surface: actor.surface ?? surface ?? null,
  });
}

async function isInAnOrganization(context: Context, actor: Actor): Promise<boolean> {
  const organizations = await context.db.account.findMany({ where: { type: "organization" }, orderBy: { id: "asc" } });
  for (const { installationId, login, accessVersion } of organizations) {
    if (!installationId) continue;
    const key = `member ${installationId} ${accessVersion} ${actor.userId}`;
    if (await context.recent(key, () => context.github.isMember(installationId, login, actor))) return true;
  }
  return false;
}
