import type { Context } from "../context.ts";

export type EventHandler = (event: { id: string; name: string; payload: unknown }) => Promise<void>;

/** The body is kept only until the job ends or is given up. */
export async function processDelivery(
  context: Context,
  id: string,
  attempt: { last: boolean },
  handle: EventHandler,
): Promise<void> {
  const delivery = await context.db.delivery.findUnique({ where: { id } });
  if (!delivery?.sealedBody) return;
  const finish = (state: "handled" | "failed") =>
    context.db.delivery.update({ where: { id }, data: { state, sealedBody: null } });
  try {
    await handle({ id, name: delivery.event, payload: JSON.parse(context.keyring.open(delivery.sealedBody)) });
  } catch (error) {
    if (attempt.last) await finish("failed");
    throw error;
  }
  await finish("handled");
}
