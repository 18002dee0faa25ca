import type { Actor } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { deliveriesRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { openRepository } from "../repositories/open-repository.ts";

/** For a client that makes the final choice itself. Ids of others' memories are ignored, so it tells nothing of them. */
export async function reportDeliveries(context: Context, actor: Actor, input: unknown): Promise<void> {
  const { repository, client, ...delivered } = parseRequest(deliveriesRequest, input);
  const access = repository ? await openRepository(context, actor, repository, "recall") : null;
  context.usage.addDeliveries({ repositoryId: access?.repository.id, userId: actor.userId, client }, delivered);
}
