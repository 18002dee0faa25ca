import type { AppCredentials } from "../base/config.ts";
import { createAppSettings } from "./app.ts";
import { createChecks } from "./checks.ts";
import { createClient, createProbot } from "./client.ts";
import { createDeliveries } from "./deliveries.ts";
import { createDirectory } from "./directory.ts";
import { createPeople } from "./people.ts";
import { createPulls } from "./pulls.ts";
import { createReviews } from "./reviews.ts";
import { defaultThrottleOptions } from "./throttle.ts";

/** Each method throws `github_unavailable` when GitHub gives no usable answer. */
export type GitHub = Awaited<ReturnType<typeof connectToGitHub>>["github"];

export async function connectToGitHub(app: AppCredentials, apiUrl: string, throttle = defaultThrottleOptions) {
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
      ...createAppSettings(client),
    },
  };
}
