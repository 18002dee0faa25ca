import { z } from "zod";
import { tokenScopes } from "../../domain/access.ts";
import {
  enterpriseSettings,
  organizationSettings,
  personalSettings,
  repositorySettings,
  revision,
} from "../../domain/admin-requests.ts";
import { modelProviders } from "../../domain/model-requests.ts";
import { type AnswerOf, describes } from "./describes.ts";
import { pageOf, time } from "./memory-schemas.ts";

const token = z.object({
  id: z.string(),
  name: z.string(),
  scope: z.enum(tokenScopes),
  readOnly: z.boolean(),
  surface: z.string().nullable(),
  createdAt: time,
  expiresAt: time.nullable(),
});

const newToken = describes<AnswerOf<"createToken">>()(
  z.object({ id: z.string(), token: z.string().describe("Shown only this once.") }),
);

const auditEntry = z.object({
  id: z.string(),
  action: z.string(),
  actor: z.string(),
  target: z.string(),
  details: z.record(z.string(), z.unknown()),
  repository: z.string().nullable(),
  createdAt: time,
});

const modelStatus = z.object({
  choice: z
    .object({
      provider: z.enum(modelProviders),
      baseUrl: z.string(),
      model: z.string(),
      hasKey: z.boolean(),
      chosenAt: time,
    })
    .nullable(),
  revision,
  lastCall: z
    .object({ at: time, problem: z.string().nullable() })
    .nullable()
    .describe("Of the process that answers. `problem` is null if it worked."),
  restsUntil: time.nullable(),
});

// Settings are strict as requests. As answers they are left open, so that a new setting breaks no client.
export const adminSchemas = {
  PersonalSettings: describes<AnswerOf<"getSettings" | "updateSettings">>()(z.object(personalSettings.shape)),
  RepositoryPolicy: describes<AnswerOf<"getRepositoryPolicy" | "updateRepositoryPolicy">>()(
    z.object(repositorySettings.shape),
  ),
  OrganizationPolicy: describes<AnswerOf<"getOrganizationPolicy" | "updateOrganizationPolicy">>()(
    z.object(organizationSettings.shape),
  ),
  EnterprisePolicy: describes<AnswerOf<"getEnterprisePolicy" | "updateEnterprisePolicy">>()(
    z.object(enterpriseSettings.shape),
  ),
  ModelStatus: describes<AnswerOf<"getModel" | "chooseModel">>()(modelStatus),
  Models: describes<AnswerOf<"listModels">>()(z.object({ models: z.array(z.string()) })),
  Approval: describes<AnswerOf<"getApproval">>()(
    z.object({ requireApproval: z.boolean(), canApprove: z.boolean().describe("Whether this token may approve.") }),
  ),
  NewToken: newToken,
  Login: newToken.extend({ login: z.string() }),
  LoginWaiting: z.object({ state: z.literal("waiting") }),
  Tokens: describes<AnswerOf<"listTokens">>()(pageOf(token)),
  AuditEntries: describes<AnswerOf<"listAudit">>()(pageOf(auditEntry)),
  Export: describes<AnswerOf<"requestExport" | "getExport">>()(
    z.object({
      id: z.string(),
      state: z.enum(["running", "ready", "failed"]),
      kind: z.enum(["facts", "preferences"]),
      user: z.string().nullable().describe("The one person that it is narrowed to."),
      done: z.int().describe("The memories gathered so far."),
      total: z
        .int()
        .describe("While it runs, how many there are to gather. Once ready, how many are left to download."),
      createdAt: time,
      expiresAt: time,
    }),
  ),
};
