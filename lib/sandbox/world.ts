import type { RateLimits } from "./model/rate-limits.ts";
import type { Registration } from "./model/registration.ts";
import type { Store } from "./model/store.ts";
import type { UserClient } from "./user-client.ts";
import type { Webhooks } from "./webhooks.ts";

/** The shared state and services of one running sandbox. */
export interface World extends Store {
  url: string;
  apiUrl: string;
  /** Where the App runs; unknown until `connect`. */
  appUrl?: string;
  /** Where webhooks go, if not to their usual path under `appUrl`. */
  webhookUrl?: string;
  registration?: Registration;
  webhooks: Webhooks;
  rateLimits: RateLimits;
  as(login: string): UserClient;
}
