import type { Store } from "./model/store.ts";
import type { UserClient } from "./user-client.ts";
import type { Webhooks } from "./webhooks.ts";

/** What the parts of one running sandbox share. */
export interface World extends Store {
  url: string;
  apiUrl: string;
  /** Where the App runs; unknown until `connect`. */
  appUrl?: string;
  webhooks: Webhooks;
  as(login: string): UserClient;
}
