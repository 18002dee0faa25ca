import type { AppCredentials } from "../base/config.ts";
import { createAppSettings } from "./app.ts";
import { createChecks } from "./checks.ts";
import { type ClientOptions, createClient, createProbot } from "./client.ts";
import { createDeliveries } from "./deliveries.ts";
import { createDirectory } from "./directory.ts";
import { createLimits } from "./limits.ts";
import { createPeople } from "./people.ts";
import { createPulls } from "./pulls.ts";
import { createReviews } from "./reviews.ts";
import { createRoles } from "./roles.ts";
import { defaultThrottleOptions } from "./throttle.ts";

/** Each method throws `github_unavailable` when GitHub gives no usable answer. */
export type GitHub = Awaited<ReturnType<typeof connectToGitHub>>["github"];

export async function connectToGitHub(
  app: AppCredentials,
  apiUrl: string,
  options: ClientOptions = defaultThrottleOptions,
) {
  const probot = await createProbot(apiUrl, app);
  const client = createClient(probot, apiUrl, options);
  return {
    probot,
    github: {
      ...createDirectory(client),
      ...createPeople(client),
      ...createRoles(client),
      ...createLimits(client),
      ...createPulls(client),
      ...createReviews(client),
      ...createChecks(client, app.id),
      ...createDeliveries(client),
      ...createAppSettings(client),
    },
  };
}
