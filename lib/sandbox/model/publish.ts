import type { RepositoryContext } from "../shapes/events.ts";
import type { WebhookEvent } from "../webhooks.ts";
import type { World } from "../world.ts";
import { accessOf, receives } from "./app-settings.ts";

function isSubscribed({ state }: World, { name, payload }: WebhookEvent): boolean {
  const { installation: named }: { installation?: { id: number } } = payload;
  const installation = state.installations.find(({ id }) => id === named?.id);
  return receives(accessOf(state, installation), name);
}

/** Saves a change and then delivers the webhooks that the App subscribes to, before the caller gets a response. */
export function publish(world: World, events: WebhookEvent[]): Promise<void> {
  world.save();
  return world.webhooks.deliver(events.filter((event) => isSubscribed(world, event)));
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
