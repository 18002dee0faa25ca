import { onceFor } from "../../base/once-for.ts";
import { found } from "../http-error.ts";
import type { State } from "./state.ts";

export const ROLES = ["read", "triage", "write", "maintain", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Account {
  id: number;
  login: string;
  type: "User" | "Organization" | "Bot";
  description: string;
  /** A user owns their own account. */
  owners: string[];
  /** The role that each member gets on a new repository. An owner need not be listed. */
  members: Record<string, Role>;
  enterpriseId?: number;
}

export interface Enterprise {
  id: number;
  slug: string;
  name: string;
  owners: string[];
}

export const APP = { id: 401, slug: "ibid", name: "Ibid" };

export const BOT: Account = {
  id: 402,
  login: `${APP.slug}[bot]`,
  type: "Bot",
  description: "The App",
  owners: [],
  members: {},
};

/** The organization that owns the App and imported repositories: `acme`, unless it was renamed. */
export const HOME_ORGANIZATION_ID = 201;

const lastFound = onceFor((_: Account[]) => new Map<string, Account | undefined>());

/** Cached, since a page of a large organization's members looks up each. A rename shows in the account's own login. */
export function findAccount({ accounts }: State, written: string): Account | undefined {
  const login = written.toLowerCase();
  const cache = lastFound(accounts);
  if (cache.get(login)?.login !== login)
    cache.set(
      login,
      accounts.find((account) => account.login === login),
    );
  return cache.get(login);
}

/** Throws if the account is missing. Use it for logins from the sandbox's own state. */
export function accountOf(state: State, login: string): Account {
  const account = findAccount(state, login);
  if (!account) throw new Error(`The sandbox has no account named ${login}.`);
  return account;
}

export function usersOf(state: State): Account[] {
  return state.accounts.filter(({ type }) => type === "User");
}

export function homeOrganization(state: State): Account {
  return found(state.accounts.find(({ id }) => id === HOME_ORGANIZATION_ID));
}

export function enterpriseOf(state: State, { enterpriseId }: Account): Enterprise | undefined {
  return state.enterprises.find(({ id }) => id === enterpriseId);
}

/** The `sender` of events that no caller caused. */
export function firstOwner(account: Account): string {
  return account.owners[0] ?? BOT.login;
}

export function belongsTo(account: Account, login: string): boolean {
  return account.owners.includes(login) || Object.hasOwn(account.members, login);
}

export function emailOf(login: string): string {
  return `${login}@sandbox.invalid`;
}
