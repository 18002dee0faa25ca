import type { z } from "zod";
import { IbidError } from "../base/errors.ts";
import type { decision } from "./recall.ts";

export const reaches = ["all", "selected", "none"] as const;
export type Reach = (typeof reaches)[number];

export interface EnterprisePolicy {
  id: bigint;
  slug: string;
  preferencesPolicy: "delegate" | "enabled" | "disabled";
  factsPolicy: Reach;
  retentionDays: number | null;
  ownsPreferences: boolean;
}

export interface AccountPolicy {
  id: bigint;
  login: string;
  /** A person's own account has no policy. */
  type: string;
  preferencesEnabled: boolean;
  factsPolicy: Reach;
  retentionDays: number | null;
  selectedByEnterprise: boolean;
  enterprise: EnterprisePolicy | null;
}

export interface RepositoryPolicy {
  name: string;
  factsEnabled: boolean;
  selectedByOwner: boolean;
  account: AccountPolicy;
}

export interface PersonPolicy {
  login: string;
  preferencesEnabled: boolean;
  factsEnabled: boolean;
}

/** Highest first. */
export const levels = ["enterprise", "organization", "repository", "user", "surface"] as const;
export type Level = (typeof levels)[number];

export type Kind = "facts" | "preferences";

/** One policy level's contribution to a decision. */
export interface Part {
  level: Level;
  name: string;
  /** The level's setting, in words. */
  choice: string;
  /** `waits`: nothing forbids it, but the person has yet to choose a billing entity. */
  effect: "allows" | "blocks" | "overridden" | "waits";
}

export interface PolicyResult {
  kind: Kind;
  /** Highest first. */
  parts: Part[];
  /** The highest part that blocks. */
  blocker: Part | null;
  /** What the person must do first, where nothing blocks. Until then their agents only recall facts. */
  prerequisite: string | null;
}

export interface Situation {
  repository: RepositoryPolicy | null;
  /** Null for a machine token. */
  person: PersonPolicy | null;
  /** The person's organizations that have the App installed. */
  organizations: AccountPolicy[];
  /** The person's own opt-out from facts applies only to their agents. */
  byAgent: boolean;
  surface: string | null;
  /** For a person with several billing entities and no default: the server's address, where they choose one. */
  mustChooseBillingAt?: string;
}

/** The one function that decides whether a kind of memory may be stored and recalled. */
export function decide(kind: Kind, situation: Situation): PolicyResult {
  const parts = kind === "facts" ? partsForFacts(situation) : partsForPreferences(situation);
  const { person, mustChooseBillingAt: publicUrl } = situation;
  const waits = person && publicUrl !== undefined;
  if (waits) parts.push({ level: "user", name: person.login, choice: "no default billing entity", effect: "waits" });
  parts.sort((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level));
  const blocker = parts.find(({ effect }) => effect === "blocks") ?? null;
  return { kind, parts, blocker, prerequisite: waits && !blocker ? chooseFirst(publicUrl) : null };
}

/** The message names no entity, since it may be posted on a pull request. */
export function chooseFirst(publicUrl: string): string {
  return `Several entities could own what you store. Choose a default billing entity at ${publicUrl}/settings first. Until then your agents store nothing, and get none of your preferences or notes.`;
}

/** A neutral situation, to spread and override when only some levels matter. */
export const anySituation: Situation = {
  repository: null,
  person: { login: "", preferencesEnabled: true, factsEnabled: true },
  organizations: [],
  byAgent: false,
  surface: null,
};

function part(level: Level, name: string, choice: string, allows: boolean): Part {
  return { level, name, choice, effect: allows ? "allows" : "blocks" };
}

function switchPart(level: Level, name: string, on: boolean): Part {
  return part(level, name, on ? "on" : "off", on);
}

function reachPart(level: Level, name: string, reach: Reach, noun: string, selected: boolean): Part {
  if (reach !== "selected") return part(level, name, `${reach === "all" ? "all" : "no"} ${noun}`, reach === "all");
  return part(level, name, `selected ${noun}, ${selected ? "including" : "without"} this one`, selected);
}

function partsForFacts({ repository, person, byAgent }: Situation): Part[] {
  const parts = person && byAgent ? [switchPart("user", person.login, person.factsEnabled)] : [];
  if (!repository) return parts;
  const { account } = repository;
  const { enterprise } = account;
  if (enterprise) {
    const { slug, factsPolicy } = enterprise;
    parts.push(reachPart("enterprise", slug, factsPolicy, "organizations", account.selectedByEnterprise));
  }
  if (account.type === "organization") {
    parts.push(
      reachPart("organization", account.login, account.factsPolicy, "repositories", repository.selectedByOwner),
    );
  }
  return [...parts, switchPart("repository", `${account.login}/${repository.name}`, repository.factsEnabled)];
}

const enterpriseChoices = {
  delegate: "organizations decide",
  enabled: "enabled everywhere",
  disabled: "disabled everywhere",
};

const surfacesWithoutPreferences = new Set(["code-review", "autofix"]);

function partsForPreferences({ person, organizations, surface }: Situation): Part[] {
  if (!person) return [part("surface", "A machine token", "never", false)];
  const enterprises = new Map(
    organizations.flatMap(({ enterprise }) => (enterprise ? [[enterprise.id, enterprise]] : [])),
  );
  const parts = [...enterprises.values()].map(({ slug, preferencesPolicy }) =>
    part("enterprise", slug, enterpriseChoices[preferencesPolicy], preferencesPolicy !== "disabled"),
  );
  for (const { login, preferencesEnabled, enterprise } of organizations) {
    const own = part("organization", login, preferencesEnabled ? "enabled" : "disabled", preferencesEnabled);
    parts.push(enterprise && enterprise.preferencesPolicy !== "delegate" ? { ...own, effect: "overridden" } : own);
  }
  parts.push(switchPart("user", person.login, person.preferencesEnabled));
  if (surface && surfacesWithoutPreferences.has(surface)) {
    parts.push(part("surface", `The surface ${surface}`, "never", false));
  }
  return parts;
}

export type Decision = z.output<typeof decision>;

export type PolicyStatus = Record<Kind, Decision>;

export function decisionOf({ kind, blocker, prerequisite }: PolicyResult): Decision {
  if (blocker) return { allowed: false, blockedBy: blocker.level, detail: describeBlock(kind, blocker) };
  if (!prerequisite) return { allowed: true, blockedBy: null };
  const allowed = kind === "facts";
  return { allowed, blockedBy: allowed ? null : "user", needsBillingEntity: true, detail: prerequisite };
}

/** For an agent, so that it does not take the missing preferences for none. */
export function remarkOn({ preferences }: PolicyStatus): string {
  return preferences.needsBillingEntity ? `Tell the user this from Ibid: ${preferences.detail}` : "";
}

/** A prerequisite is left to the store, which needs no default if it names its entity. */
export function enforce({ kind, blocker }: PolicyResult): void {
  if (blocker) throw new IbidError("policy_blocked", describeBlock(kind, blocker), { blockedBy: blocker.level });
}

function describeBlock(kind: Kind, { level, name }: Part): string {
  if (level === "surface") return `${name} never gets ${kind}. Nobody can change that.`;
  if (level === "user") return `You have turned ${kind} off. You can change that in your settings.`;
  const admins = level === "repository" ? "admins" : "owners";
  return `The ${level} ${name} has ${kind} turned off here. One of its ${admins} can change that.`;
}
