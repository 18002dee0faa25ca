import type { RepositoryContext } from "../shapes/events.ts";
import type { WebhookEvent } from "../webhooks.ts";
import type { World } from "../world.ts";

/** Saves a change and then delivers its webhooks, before the caller gets a response. */
export function publish(world: World, events: WebhookEvent[]): Promise<void> {
  world.save();
  return world.webhooks.deliver(events);
}

/** Runs a change under the repository's lock, and publishes the events that it collects once the lock is free. */
export async function changeRepository<T>(
  context: RepositoryContext,
  change: (events: WebhookEvent[]) => Promise<T>,
): Promise<T> {
  const events: WebhookEvent[] = [];
  const result = await context.world.exclusively(context.repository, () => change(events));
  await publish(context.world, events);
  return result;
}
