import { listFailedJobs } from "./list-failed-jobs.ts";
import { dismissJob, retryJob } from "./retry-job.ts";

export const jobOperations = { dismissJob, listFailedJobs, retryJob };
