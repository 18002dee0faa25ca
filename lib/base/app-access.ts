// What Ibid asks of GitHub. The manifest, /admin and the sandbox's ready-made App all read it from here.

/** Without it GitHub chooses the version, and the next one has no `merge_commit_sha`. */
export const GITHUB_API_VERSION = "2022-11-28";

export type AccessLevel = "read" | "write";

/** `without` says what stops working. */
export const neededPermissions = {
  metadata: { access: "read", without: "Ibid cannot read repositories or roles, so nothing works." },
  contents: { access: "read", without: "Private code cannot be fetched, so its facts cannot be verified." },
  issues: { access: "read", without: "Commands in a pull request's conversation never arrive." },
  members: { access: "read", without: "An organization's members and owners are not recognized." },
  pull_requests: { access: "write", without: "Ibid cannot reply to commands, or follow pull requests." },
  checks: { access: "write", without: "No check is posted, which blocks merging where it is required." },
  merge_queues: { access: "read", without: "A merge queue that requires the check times out." },
} as const satisfies Record<string, { access: AccessLevel; without: string }>;

/** What stops working without each. Events that GitHub sends unasked cannot be listed in a manifest. */
export const neededEvents = {
  push: "Facts are verified against old code until Ibid catches up.",
  pull_request: "Pull requests get no check.",
  pull_request_review: "Commands and rules in a review's summary are missed.",
  pull_request_review_comment: "Commands and rules in review comments are missed.",
  issue_comment: "Commands in a pull request's conversation are missed.",
  merge_group: "A merge queue that requires the check times out.",
  repository: "Renamed, transferred and deleted repositories are noticed late.",
  organization: "People who join or leave an organization are noticed late.",
  member: "Changes to a repository's collaborators are noticed late.",
  membership: "Changes to a team's members are noticed late.",
  team: "Changes to a team's access are noticed late.",
  installation_target: "Renamed accounts are noticed late.",
} as const;

export const manifestAccess = {
  permissions: Object.fromEntries(Object.entries(neededPermissions).map(([name, { access }]) => [name, access])),
  events: Object.keys(neededEvents),
};

/** GitHub's levels are read, write and admin, and each includes those before it. */
export function grants(held: string | undefined, needed: AccessLevel): boolean {
  return held !== undefined && (needed === "read" || held !== "read");
}
