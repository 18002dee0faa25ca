import { pino } from "pino";
import { Probot } from "probot";
import type { AppCredentials } from "../base/config.ts";
import { type Checks, createChecks } from "./checks.ts";
import { createClient, fetchFrom, Octokit } from "./client.ts";
import { createDeliveries, type Deliveries } from "./deliveries.ts";
import { createDirectory, type Directory } from "./directory.ts";
import { createPeople, type People } from "./people.ts";
import { createPulls, type Pulls } from "./pulls.ts";
import { createReviews, type Reviews } from "./reviews.ts";
import { defaultPace } from "./throttle.ts";

/** Each method throws `github_unavailable` when GitHub gives no usable answer. */
export type GitHub = Directory & People & Pulls & Reviews & Checks & Deliveries;

export async function connectToGitHub(
  app: AppCredentials,
  apiUrl: string,
  pace = defaultPace,
): Promise<{ probot: Probot; github: GitHub }> {
  const probot = await new Probot({
    appId: app.id,
    privateKey: app.privateKey,
    secret: app.webhookSecret,
    baseUrl: apiUrl,
    Octokit,
    request: { fetch: fetchFrom(apiUrl) },
    // Probot logs whole payloads. Its errors reach the job that called it, and are logged there.
    log: pino({ level: "silent" }),
  }).ready();
  const client = createClient(probot, apiUrl, pace);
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
