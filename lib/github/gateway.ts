import type { Probot } from "probot";
import type { AppCredentials } from "../base/config.ts";
import { type Checks, createChecks } from "./checks.ts";
import { createClient, createProbot } from "./client.ts";
import { createDeliveries, type Deliveries } from "./deliveries.ts";
import { createDirectory, type Directory } from "./directory.ts";
import { createPeople, type People } from "./people.ts";
import { createPulls, type Pulls } from "./pulls.ts";
import { createReviews, type Reviews } from "./reviews.ts";
import { defaultThrottleOptions } from "./throttle.ts";

/** Each method throws `github_unavailable` when GitHub gives no usable answer. */
export type GitHub = Directory & People & Pulls & Reviews & Checks & Deliveries;

export async function connectToGitHub(
  app: AppCredentials,
  apiUrl: string,
  throttle = defaultThrottleOptions,
): Promise<{ probot: Probot; github: GitHub }> {
  const probot = await createProbot(apiUrl, app);
  const client = createClient(probot, apiUrl, throttle);
  return {
    probot,
    github: {
      ...createDirectory(client),
      ...createPeople(client),
      ...createPulls(client),
      ...createReviews(client),
      ...createChecks(client, app.id),
      ...createDeliveries(client),
    },
  };
}
