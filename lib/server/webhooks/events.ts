/** The events that Ibid stores, and whether storing one invalidates the fetched refs or the cached roles. */
export const takenEvents = {
  push: { movesRefs: true, changesAccess: false },
  pull_request: { movesRefs: true, changesAccess: false },
  merge_group: { movesRefs: true, changesAccess: false },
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
