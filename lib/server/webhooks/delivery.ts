import type { Probot, Context as ProbotContext } from "probot";
import type { Context } from "../../operations/context.ts";
import { findRepository } from "../../operations/repositories/open-repository.ts";
import { syncRepository } from "../../operations/repositories/sync-repository.ts";

type EventName = Extract<Parameters<Probot["on"]>[0], string>;

/** A stored webhook, as Probot passes it on. */
export interface Delivery<Payload = unknown> {
  id: string;
  name: string;
  payload: Payload;
}

/** Every handler can run twice, and in any order. */
export type Handler<Name extends EventName> = (
  context: Context,
  delivery: Delivery<ProbotContext<Name>["payload"]>,
) => Promise<void>;

export interface InRepository {
  installation?: { id: number } | null;
  repository: { id: number };
}

export const NOT_CONNECTED = "the repository is not connected";

/** Logs why a delivery has no effect. The reason must not quote the payload. */
export function skip({ log }: Context, { id, name }: Omit<Delivery, "payload">, reason: string): void {
  log.debug({ deliveryId: id, event: name, reason }, "a webhook was skipped");
}

/** Reads the repository from GitHub again, and stores it. */
export async function syncedRepositoryOf(context: Context, { installation, repository }: InRepository) {
  return installation ? syncRepository(context, BigInt(installation.id), BigInt(repository.id)) : null;
}

/** Asks GitHub only if the repository is not stored yet. */
export async function repositoryOf(context: Context, payload: InRepository) {
  return (await findRepository(context, BigInt(payload.repository.id))) ?? syncedRepositoryOf(context, payload);
}
