import { IbidError } from "../base/errors.ts";
import type { Sponsored } from "./billing.ts";
import type { PersonPolicy } from "./policy.ts";

/** A person's role in a repository. An outsider has `none` in a public repository. */
export type Role = "none" | "read" | "write" | "admin";

export const tokenScopes = ["memory", "admin"] as const;
export type TokenScope = (typeof tokenScopes)[number];

/** The limits of the token that was used. */
interface TokenLimits {
  login: string;
  /** Absent for pages and comments. */
  tokenId?: string;
  /** Pages and comments have `admin`: only the person's role limits them. */
  scope: TokenScope;
  readOnly: boolean;
  surface: string | null;
  /** When the token expires. A token that it creates expires no later. */
  expiresAt: Date | null;
  /** The version stamp of this request's repository, read in the same query as the token. */
  stamped?: { slug: string; stamp: string };
}

export interface PersonSettings extends PersonPolicy, Sponsored {
  requireApproval: boolean;
  preferencesVersion: number;
  notesVersion: number;
}

export interface PersonActor extends TokenLimits {
  userId: bigint;
  /** A request with a token counts as made by the person's agents. */
  via: "token" | "page" | "github";
  /** Read in the same query as the token, so that this request need not read them again. */
  known?: { person: PersonSettings; directoryVersion: bigint };
}

/** A repository's machine token. */
export interface MachineActor extends TokenLimits {
  userId: null;
  via: "token";
  repositoryId: bigint;
}

export type Actor = PersonActor | MachineActor;

export function personActor(userId: bigint, login: string, via: PersonActor["via"] = "github"): PersonActor {
  return { userId, login, via, scope: "admin", readOnly: false, surface: null, expiresAt: null };
}

export const MACHINE_VOTER = "machine";

/** All of a repository's machine tokens are one voter. */
export function voterOf(actor: Actor): string {
  return actor.userId === null ? MACHINE_VOTER : `user:${actor.userId}`;
}

export function requirePerson(actor: Actor, description: string): PersonActor {
  if (actor.userId !== null) return actor;
  throw new IbidError("forbidden", `A machine token cannot ${description}. Use a person's token.`);
}

export function refuseReadOnly(actor: Actor, description: string): void {
  if (actor.readOnly) throw new IbidError("forbidden", `A read-only token cannot ${description}. Use another token.`);
}

/** An agent holds a `memory` token, and must not approve its own work or change the rules that govern it. */
export function requireAdminScope(actor: Actor, description: string): void {
  if (actor.scope === "admin") return;
  throw new IbidError(
    "forbidden",
    `A token with the scope "memory" cannot ${description}. Use the dashboard, or a token with the scope "admin".`,
  );
}

const roleOrder: Role[] = ["none", "read", "write", "admin"];

interface Requirements {
  role: Role;
  description: string;
  /** Refused to read-only tokens. */
  writes: boolean;
  /** Open to the repository's machine tokens. */
  machines: boolean;
  /** Refused while the policy turns facts off. */
  governed?: true;
  /** Bypasses the cached role and asks GitHub again. */
  bypassCache?: true;
}

const table = {
  recall: { role: "read", writes: false, machines: true, description: "recall facts" },
  browse: { role: "write", writes: false, machines: true, description: "list or open facts" },
  change: { role: "write", writes: true, machines: true, governed: true, description: "store, vote on or edit facts" },
  delete: { role: "write", writes: true, machines: true, description: "delete facts" },
  export: { role: "write", writes: false, machines: false, bypassCache: true, description: "export facts" },
  oversee: { role: "admin", writes: false, machines: false, description: "see its settings" },
  configure: { role: "admin", writes: true, machines: false, description: "change its settings" },
  deleteAll: { role: "admin", writes: true, machines: false, bypassCache: true, description: "delete all facts" },
} satisfies Record<string, Requirements>;

export type Ability = keyof typeof table;

export const abilities: Record<Ability, Requirements> = table;

export function roleAllows(role: Role, ability: Ability): boolean {
  return roleOrder.indexOf(role) >= roleOrder.indexOf(abilities[ability].role);
}
