import type { Actor } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { deliveriesRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { policyFor } from "../repositories/get-status.ts";
import { openRepository } from "../repositories/open-repository.ts";

/** For a client that makes the final choice itself. Ids of others' memories are ignored, so it tells nothing of them. */
export async function reportDeliveries(context: Context, actor: Actor, input: unknown): Promise<void> {
  const { repository, client, ...delivered } = parseRequest(deliveriesRequest, input);
  const access = repository ? await openRepository(context, actor, repository, "recall") : null;
  const { status } = await policyFor(context, actor, access?.repository ?? null, undefined);
  const recalledFrom = status.facts.allowed ? access?.repository : undefined;
  context.usage.addDeliveries(
    { repositoryId: recalledFrom?.id, userId: status.preferences.allowed ? actor.userId : null, client },
    { ...delivered, withheld: Math.min(delivered.withheld, recalledFrom?.factCount ?? 0) },
  );
}
