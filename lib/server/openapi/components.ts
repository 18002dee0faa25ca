import { z } from "zod";
import {
  enterpriseSettings,
  exportRequest,
  organizationSettings,
  personalSettings,
  repositorySettings,
} from "../../domain/admin-requests.ts";
import { backfillRequest } from "../../domain/learning-requests.ts";
import { modelChoiceRequest, modelListRequest } from "../../domain/model-requests.ts";
import { levels } from "../../domain/policy.ts";
import {
  confirmRequest,
  decisionRequest,
  editRequest,
  preferenceRequest,
  recallRequest,
  rejectRequest,
  storeRequest,
  voteRequest,
} from "../../domain/requests.ts";
import { tokenRequest } from "../../domain/token-requests.ts";
import { redemptionRequest } from "../../operations/admin/redeem-login.ts";
import { namedVoteRequest } from "../../operations/agents/vote-by-id-or-text.ts";
import { adminSchemas } from "./admin-schemas.ts";
import { errorCode, learningSchemas } from "./learning-schemas.ts";
import { memorySchemas } from "./memory-schemas.ts";
import { noteSchemas } from "./note-schemas.ts";
import { operatorSchemas } from "./operator-schemas.ts";

const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: errorCode,
  detail: z.string().describe("What is wrong, and what to do about it."),
  blockedBy: z.enum(levels).optional().describe("With `policy_blocked`: the highest level that blocks."),
});

/** Every named schema of the document. The requests are the very ones that the operations parse with. */
export const components = {
  ...memorySchemas,
  ...adminSchemas,
  ...learningSchemas,
  ...noteSchemas,
  ...operatorSchemas,
  Problem: problem,
  FactRequest: storeRequest,
  PreferenceRequest: preferenceRequest,
  EditRequest: editRequest,
  ConfirmRequest: confirmRequest,
  RejectRequest: rejectRequest,
  VoteRequest: voteRequest,
  NamedVoteRequest: namedVoteRequest,
  RecallRequest: recallRequest,
  DecisionRequest: decisionRequest,
  BackfillRequest: backfillRequest,
  TokenRequest: tokenRequest,
  ExportRequest: exportRequest,
  LoginRequest: redemptionRequest,
  ModelListRequest: modelListRequest,
  ModelChoiceRequest: modelChoiceRequest,
  PersonalSettingsPatch: personalSettings.partial(),
  RepositoryPolicyPatch: repositorySettings.partial(),
  OrganizationPolicyPatch: organizationSettings.partial(),
  EnterprisePolicyPatch: enterpriseSettings.partial(),
};

export type Component = keyof typeof components;
