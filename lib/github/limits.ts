import type { Client } from "./client.ts";
import { CACHED } from "./etag-cache.ts";
import { secondsUntil } from "./failures.ts";

type Installation = { installationId: bigint };

/** What GitHub lets an installation do now. */
export function createLimits(client: Client) {
  return {
    /** This request does not count against the limit. Undefined where there is none, as Enterprise Server allows. */
    async rateLimit(installation: Installation) {
      const limits = await client.read(installation, ({ rateLimit }) => rateLimit.get());
      const core = limits?.resources.core;
      return core && { limit: core.limit, remaining: core.remaining, resetInSeconds: secondsUntil(core.reset) };
    },

    /** Asks for something of the account's own, and throws as any such request would. */
    async probe(installation: Installation): Promise<void> {
      await client.read(installation, ({ apps }) => apps.listReposAccessibleToInstallation({ per_page: 1, ...CACHED }));
    },
  };
}
