import { z } from "zod";
import { activityKinds } from "./activity.ts";
import { count } from "./fields.ts";
import { limits } from "./limits.ts";
import { pageRequest } from "./requests.ts";

export const DEFAULT_BACKFILL_PULLS = 200;

/** Strict, or a misspelled `pulls` would quietly read the default number. */
export const backfillRequest = z.strictObject({ pulls: count(limits.backfilledPulls).optional() });

export const activityRequest = pageRequest.extend({ kind: z.enum(activityKinds).optional() });
