import { z } from "zod";
import { characters, listOf, login, notEmpty, withoutNul } from "./fields.ts";
import { limits } from "./limits.ts";
import { entityTypes, memoryStates } from "./memory.ts";
import { reaches } from "./policy.ts";
import { listRequest, pageRequest } from "./requests.ts";
import { retentionRange } from "./retention.ts";

// Strict throughout: a misspelled setting must not look saved, nor a misspelled filter widen a delete.

const outOfRange = `must be a whole number from ${retentionRange.min} to ${retentionRange.max}, or null`;
const retentionDays = z
  .int(outOfRange)
  .min(retentionRange.min, outOfRange)
  .max(retentionRange.max, outOfRange)
  .nullable();
const names = listOf(z.string().regex(/^[\w.-]{1,100}$/, "must be a name, without its owner"), 100_000);
const glob = characters(200)
  .min(1, notEmpty)
  .regex(/^(?!!)/, "must not start with !");

export const revision = z
  .string("must be the one that was read with the settings")
  .describe("Changes with the settings. Send it back with a change, which is refused if another came first.");

export const personalSettings = z.strictObject({
  preferences: z.boolean(),
  facts: z.boolean(),
  requireApproval: z.boolean(),
  defaultBillingEntity: z.object({ type: z.enum(entityTypes), login }).nullable(),
  revision,
});

export const repositorySettings = z.strictObject({
  facts: z.boolean(),
  requireApproval: z.boolean(),
  checkConclusion: z.enum(["neutral", "failure"]),
  learning: z.boolean(),
  revision,
});

export const organizationSettings = z.strictObject({
  preferences: z.enum(["enabled", "disabled"]),
  facts: z.enum(reaches),
  selectedRepositories: names,
  retentionDays,
  sensitivePaths: listOf(glob, limits.sensitiveGlobs),
  model: z.boolean(),
  revision,
});

export const enterpriseSettings = z.strictObject({
  preferences: z.enum(["delegate", "enabled", "disabled"]),
  facts: z.enum(reaches),
  selectedOrganizations: names,
  retentionDays,
  ownsPreferences: z.boolean(),
  revision,
});

export type PersonalSettings = z.output<typeof personalSettings>;
export type RepositorySettings = z.output<typeof repositorySettings>;
export type OrganizationSettings = z.output<typeof organizationSettings>;
export type EnterpriseSettings = z.output<typeof enterpriseSettings>;

const shortRepositoryName = z
  .string()
  .trim()
  .regex(/^(?:[^/\s\0]+\/)?[^/\s\0]+$/, "must be a repository's name, or owner/name");

export const explainRequest = z.strictObject({ user: login, repository: shortRepositoryName.optional() });

export const bulkDeleteRequest = z.strictObject({ user: login.optional() });

/** With `previewed`, it deletes only what was stored by then, and refuses if that is more than was counted. */
export const previewedDeleteRequest = bulkDeleteRequest.extend({
  previewed: z.object({ at: z.iso.datetime(), memories: z.int(), notes: z.int() }).optional(),
});

export const ownedListRequest = pageRequest.extend({ user: login.optional(), state: z.enum(memoryStates).optional() });

export const ownedFactsRequest = ownedListRequest.extend({
  ...listRequest.pick({ q: true, author: true, source: true, verification: true, delivered: true }).shape,
  repository: shortRepositoryName.optional(),
});

export const peopleRequest = pageRequest.extend({ q: withoutNul(characters(100)).optional() });

export const exportRequest = z.strictObject({ kind: z.enum(["facts", "preferences"]), user: login.optional() });

export const auditActions = [
  "memory.created",
  "memory.edited",
  "memory.approved",
  "memory.rejected",
  "memory.deleted",
  "note.created",
  "note.edited",
  "note.approved",
  "note.deleted",
  "export.requested",
  "export.completed",
  "export.downloaded",
  "policy.changed",
  "settings.opted_out",
  "settings.opted_in",
  "settings.changed",
  "token.created",
  "token.revoked",
  "model.chosen",
  "model.removed",
] as const;

export type AuditAction = (typeof auditActions)[number];

export const auditGroups = ["memory", "note", "export", "policy", "settings", "token", "model"] as const;

const notADay = "must be a date, such as 2030-01-31";
const day = z.iso.date(notADay).refine((date) => date >= "1970" && date < "9999", notADay);

export const auditRequest = pageRequest.extend({
  action: z.enum([...auditActions, ...auditGroups]).optional(),
  // Not only logins: machine tokens and Ibid itself are actors too.
  actor: withoutNul(characters(100).overwrite((written) => written.replace(/^@/, ""))).optional(),
  repository: shortRepositoryName.optional(),
  since: day.optional(),
  until: day.optional(),
});
