import { isIbidError } from "../../base/errors.ts";
import type { Actor, PersonSettings } from "../../domain/access.ts";
import type { BillingEntity } from "../../domain/billing.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { anySituation, type Decision, decide, decisionOf, type PolicyStatus } from "../../domain/policy.ts";
import { statusRequest } from "../../domain/requests.ts";
import { ruleOnPreferences, type Standing, standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { openRepository, ruleOnFacts } from "./open-repository.ts";
import type { Repository } from "./repository.ts";

export async function getStatus(context: Context, actor: Actor, input: unknown): Promise<PolicyStatus> {
  const { repository, surface } = parseRequest(statusRequest, input);
  const access = repository ? await openRepository(context, actor, repository, "recall") : null;
  return (await policyFor(context, actor, access?.repository ?? null, surface)).status;
}

/** The person and the entity whose preferences an actor gets. */
interface Sponsored {
  person: PersonSettings;
  owner: BillingEntity;
}

export async function policyFor(
  context: Context,
  actor: Actor,
  repository: Repository | null,
  surface: string | undefined,
): Promise<{ status: PolicyStatus; sponsored: Sponsored | null }> {
  const answer = async (preferences: Decision, standing?: Standing) => ({
    status: {
      facts: decisionOf(await ruleOnFacts(context, actor, repository, standing?.mustChooseBillingAt)),
      preferences,
    },
    sponsored: preferences.allowed && standing?.active ? { person: standing.person, owner: standing.active } : null,
  });
  if (actor.userId === null) return answer(decisionOf(decide("preferences", { ...anySituation, person: null })));
  try {
    const standing = await standingOf(context, actor);
    // A token that is bound to a surface keeps it, whatever the request says.
    return answer(decisionOf(ruleOnPreferences(standing, actor.surface ?? surface ?? null)), standing);
  } catch (error) {
    // If GitHub fails for one of the person's organizations, facts are still recalled.
    if (!repository || !isIbidError(error, "github_unavailable")) throw error;
    const detail =
      "GitHub did not say which organizations you are in, so preferences are held back. Try again shortly.";
    return answer({ allowed: false, blockedBy: "organization", detail });
  }
}
