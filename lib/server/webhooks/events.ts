import { z } from "zod";

/** The events that Ibid takes, and what each makes out of date from the moment it is acknowledged. */
export const takenEvents = {
  push: { movesRefs: true, changesAccess: false },
  pull_request: { movesRefs: true, changesAccess: false },
  pull_request_review: { movesRefs: false, changesAccess: false },
  pull_request_review_comment: { movesRefs: false, changesAccess: false },
  issue_comment: { movesRefs: false, changesAccess: false },
  check_run: { movesRefs: false, changesAccess: false },
  check_suite: { movesRefs: false, changesAccess: false },
  repository: { movesRefs: true, changesAccess: true },
  organization: { movesRefs: false, changesAccess: true },
  member: { movesRefs: false, changesAccess: true },
  membership: { movesRefs: false, changesAccess: true },
  team: { movesRefs: false, changesAccess: true },
  installation: { movesRefs: false, changesAccess: true },
  installation_repositories: { movesRefs: false, changesAccess: true },
  installation_target: { movesRefs: false, changesAccess: true },
  github_app_authorization: { movesRefs: false, changesAccess: false },
} as const;

export function isTaken(event: string, action: unknown): event is keyof typeof takenEvents {
  // GitHub reports each step of every check, which is not worth a row and a job.
  if (event.startsWith("check_") && action !== "rerequested") return false;
  return Object.hasOwn(takenEvents, event);
}

const inEnterprise = z.object({
  enterprise: z.object({ id: z.int().transform(BigInt), slug: z.string().regex(/^[\w.-]+$/) }).optional(),
});

/** The field is optional, so its absence says nothing. */
export function enterpriseOf(payload: unknown) {
  return inEnterprise.safeParse(payload).data?.enterprise;
}
