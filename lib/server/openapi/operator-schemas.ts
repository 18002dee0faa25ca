import { z } from "zod";
import { installationStates } from "../../operations/system/list-installations.ts";
import { type AnswerOf, describes } from "./describes.ts";
import { pageOf, time } from "./memory-schemas.ts";

const installation = z.object({
  id: z.string(),
  account: z.string(),
  state: z.enum(installationStates),
  repositories: z.int(),
  caughtUpAt: time.nullable(),
});

const catchUp = z.object({
  running: z.boolean(),
  startedAt: time.nullable().describe("When installations were last listed."),
  deliveriesSeenUntil: time.nullable().describe("The newest entry that was read in GitHub's log of deliveries."),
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
  failedAt: time,
  retriedAt: time.nullable(),
});

export const operatorSchemas = {
  Installations: describes<AnswerOf<"listInstallations">>()(pageOf(installation).extend({ catchUp })),
  FailedJobs: describes<AnswerOf<"listFailedJobs">>()(pageOf(failedJob)),
};
