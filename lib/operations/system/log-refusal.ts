import type { Refusal } from "../../github/client.ts";
import type { Context } from "../context.ts";

/** One line a minute for each installation and route, since a refusal can repeat with every request. */
export function logRefusal({ db, log, recent }: Context, { installationId, ...refusal }: Refusal): Promise<void> {
  return recent(`refusal ${installationId} ${refusal.route}`, async () => {
    const account = await db.account.findUnique({ where: { installationId } }).catch(() => null);
    log.warn({ account: account?.login, installationId: `${installationId}`, ...refusal }, "GitHub refused a request");
  });
}
