import { z } from "zod";
import { pageRequest } from "../../domain/requests.ts";
import { pageOf } from "../../domain/responses.ts";
import { installationStates } from "../../operations/system/list-installations.ts";
import { route } from "./route.ts";

const installation = z.object({
  id: z.string(),
  account: z.string(),
  state: z.enum(installationStates),
  repositories: z.int(),
  caughtUpAt: z.date().nullable(),
  requests: z.object({ used: z.int(), limit: z.int() }).nullable().describe("Of this hour's rate limit."),
  limitedUntil: z.date().nullable().describe("Set while GitHub's rate limit is reached."),
  refusal: z.string().nullable().describe("GitHub's message, while it refuses this installation's requests."),
});

const catchUp = z.object({
  running: z.boolean(),
  startedAt: z.date().nullable().describe("When installations were last listed."),
  deliveriesSeenUntil: z.date().nullable().describe("The newest entry that was read in GitHub's log of deliveries."),
  missedDeliveries: z.int().describe("Webhooks that never arrived and are still being asked for."),
});

const failedJob = z.object({
  id: z.string(),
  kind: z.string().describe("The job's queue, or `webhook` for a delivery that never arrived."),
  about: z.string().nullable().describe("A repository or an account."),
  event: z.string().nullable(),
  deliveryId: z.string().nullable(),
  attempts: z.int(),
  cause: z.string(),
  givenUp: z.boolean(),
  failedAt: z.date(),
  retriedAt: z.date().nullable(),
});

const missingEvent = z.object({ name: z.string(), without: z.string().describe("What stops working without it.") });
const missingPermissions = z.array(missingEvent.extend({ access: z.enum(["read", "write"]) }));

const githubApp = z.object({
  owner: z.object({ type: z.enum(["user", "organization", "enterprise"]), name: z.string() }),
  settingsUrl: z.string(),
  allowedAccounts: z.array(z.string()).nullable().describe("Null if every account that installs the App is served."),
  missingPermissions,
  missingEvents: z.array(missingEvent),
  pendingInstallations: z
    .array(z.object({ account: z.string(), url: z.string(), missingPermissions }))
    .describe("Served installations that have not accepted a permission which the App has and Ibid needs."),
});

export const operatorRoutes = [
  route("GET /admin/app", "getApp", "List the permissions and events that the GitHub App lacks", {
    response: githubApp.meta({ id: "GitHubApp" }),
    handle: (operations, { actor }) => operations.getApp(actor),
  }),
  route("GET /admin/installations", "listInstallations", "List the App's installations", {
    query: pageRequest,
    response: pageOf(installation).extend({ catchUp }).meta({ id: "Installations" }),
    handle: (operations, { actor, query }) => operations.listInstallations(actor, query),
  }),
  route("POST /admin/catch-up", "startCatchUp", "Catch up with GitHub now", {
    status: 202,
    handle: (operations, { actor }) => operations.startCatchUp(actor),
  }),
  route("GET /admin/jobs", "listFailedJobs", "List the jobs that keep failing", {
    query: pageRequest,
    response: pageOf(failedJob).meta({ id: "FailedJobs" }),
    handle: (operations, { actor, query }) => operations.listFailedJobs(actor, query),
  }),
  route("POST /admin/jobs/{id}/retry", "retryJob", "Queue a job again, or ask GitHub for its delivery", {
    status: 202,
    handle: (operations, { actor, id }) => operations.retryJob(actor, id),
  }),
  route("DELETE /admin/jobs/{id}", "dismissJob", "Take a job off the list", {
    handle: (operations, { actor, id }) => operations.dismissJob(actor, id),
  }),
];
