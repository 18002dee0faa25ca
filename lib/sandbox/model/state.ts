import type { components } from "@octokit/openapi-types";
import type { AccessLevel } from "../../base/app-access.ts";
import type { MergeMethod } from "../git/merge.ts";
import type { Account, Enterprise, Role } from "./accounts.ts";

/** All of the sandbox's state outside git. It holds no URL, since the port may change between runs. */
export interface State {
  lastId: number;
  secrets: { privateKey: string; webhookSecret: string; clientId: string; clientSecret: string };
  accounts: Account[];
  enterprises: Enterprise[];
  hidesEnterpriseOwners?: boolean;
  /** Absent for the ready-made App. */
  app?: AppSettings;
  /** Enterprise Managed Users, and their organizations. */
  managedAccountIds?: number[];
  personalTokens: Record<string, string>;
  grants: Grant[];
  installations: Installation[];
  repositories: Repository[];
}

export type Permissions = Record<string, AccessLevel>;

export interface AppSettings {
  permissions: Permissions;
  events: string[];
  public: boolean;
  /** The id of an account or an enterprise. */
  ownerId: number;
}

/** A token that expires: a user's from OAuth, or an installation's. */
export type Grant = { token: string; expiresAt: number } & (
  | { login: string; refreshToken: string }
  | { installationId: number; repositoryIds?: number[] }
);

export interface Installation {
  id: number;
  account: string;
  createdAt: string;
  suspendedAt: string | null;
  /** The installation covers every other repository of the account, including new ones. */
  removedRepositoryIds?: number[];
  /** The organization has an IP allow list that lacks the App's address. */
  blocksIp?: boolean;
  lackSamlSession?: string[];
  /** Whether the App has answered its `installation.created` with success. */
  acknowledged?: boolean;
  /** Set while its owner has not accepted the App's latest permissions. */
  acceptedPermissions?: Permissions;
}

export interface Repository {
  id: number;
  owner: string;
  name: string;
  /** Each "owner/name", in lower case, that redirects here. */
  formerNames: string[];
  description: string | null;
  private: boolean;
  archived?: boolean;
  defaultBranch: string;
  collaborators: Record<string, Role>;
  createdAt: string;
  pushedAt: string;
  pulls: Pull[];
  reviews: Review[];
  reviewComments: ReviewComment[];
  issueComments: Comment[];
  checkRuns: CheckRun[];
  mergeQueue?: MergeGroup[];
  /** The id of the repository that this is a fork of. */
  parentId?: number;
  /** Set for repositories added in bulk, whose git directory is created on first use. */
  lacksGitDir?: boolean;
  imported?: { path: string; sourceHead?: string; head?: string };
}

export interface Pull {
  id: number;
  number: number;
  title: string;
  body: string | null;
  author: string;
  head: { ref: string; sha: string };
  /** Where the head branch is, if not in the same repository. The fork may have been deleted since. */
  fork?: { id: number; owner: string };
  base: { ref: string; sha: string };
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  merge: { sha: string; by: string } | null;
}

export interface MergeGroup {
  pullNumber: number;
  method: MergeMethod;
  /** Both have full ref names. The base's commit is the head of the group ahead, if there is one. */
  head: { ref: string; sha: string };
  base: { ref: string; sha: string };
}

export interface Comment {
  id: number;
  pullNumber: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
}

export interface Review extends Comment {
  state: "COMMENTED" | "APPROVED" | "CHANGES_REQUESTED";
  commitId: string;
}

export interface LineRange {
  start: number;
  end: number;
}

export interface ReviewComment extends Comment {
  reviewId: number;
  inReplyTo?: number;
  path: string;
  side: "LEFT" | "RIGHT";
  diffHunk: string;
  /** Where it was made. A comment on a whole file has no lines. */
  original: { commitId: string; lines: LineRange | null };
  /** Its current position. An outdated comment has no lines. */
  current: { commitId: string; lines: LineRange | null };
}

type CheckRunSchema = components["schemas"]["check-run"];

export interface CheckRun {
  id: number;
  headSha: string;
  name: string;
  status: CheckRunSchema["status"];
  conclusion: CheckRunSchema["conclusion"];
  detailsUrl: string | null;
  externalId: string | null;
  startedAt: string;
  completedAt: string | null;
  output: { title: string | null; summary: string | null; text: string | null };
  annotations: Partial<components["schemas"]["check-annotation"]>[];
}

/** GitHub's timestamps have whole seconds. */
export function timestamp(milliseconds = Date.now()): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+Z$/, "Z");
}
