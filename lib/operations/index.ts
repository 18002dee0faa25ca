import { agentOperations } from "./agents/index.ts";
import { listAudit } from "./audit/list-audit.ts";
import { catchUpOperations } from "./catch-up/index.ts";
import type { Context } from "./context.ts";
import { deleteOwned, previewDeletion } from "./entities/delete-owned.ts";
import { listOwned, listPeople } from "./entities/list-owned.ts";
import { describeEntity, summarizeEntity } from "./entities/summarize-entity.ts";
import { downloadExport } from "./exports/download-export.ts";
import { getExport, listExports } from "./exports/export.ts";
import { requestExport } from "./exports/request-export.ts";
import { deleteAllFacts, deleteSelectedFacts } from "./facts/delete-facts.ts";
import { inspectFact } from "./facts/get-fact.ts";
import { listGroups, settleGroup } from "./facts/groups.ts";
import { browseFacts, listFacts } from "./facts/list-facts.ts";
import { listWaitingFacts } from "./facts/list-waiting-facts.ts";
import { storeFact } from "./facts/store-fact.ts";
import { importOperations } from "./imports/index.ts";
import { jobOperations } from "./jobs/index.ts";
import { learningOperations } from "./learning/index.ts";
import { loginOperations } from "./logins/index.ts";
import {
  confirmMemory,
  deleteMemory,
  deleteWordings,
  editMemory,
  getMemory,
  rejectMemory,
  voteOnMemory,
} from "./memories/by-id.ts";
import { modelOperations } from "./model/index.ts";
import { noteOperations } from "./notes/index.ts";
import { getOverview } from "./people/get-overview.ts";
import { getStatus } from "./people/get-status.ts";
import { endSession, resumeSession, startSession } from "./people/sessions.ts";
import { getSettings, inspectSettings, updateSettings } from "./people/settings.ts";
import { signIn } from "./people/sign-in.ts";
import { authenticate, createToken, listTokens, revokeToken } from "./people/tokens.ts";
import {
  getEnterprisePolicy,
  inspectEnterprisePolicy,
  previewEnterprisePolicy,
  updateEnterprisePolicy,
} from "./policy/enterprise-policy.ts";
import { explainPolicy } from "./policy/explain-policy.ts";
import {
  getOrganizationPolicy,
  inspectOrganizationPolicy,
  previewOrganizationPolicy,
  updateOrganizationPolicy,
} from "./policy/organization-policy.ts";
import {
  getRepositoryPolicy,
  inspectRepositoryPolicy,
  previewRepositoryPolicy,
  updateRepositoryPolicy,
} from "./policy/repository-policy.ts";
import { deleteAllPreferences, deleteSelectedPreferences } from "./preferences/delete-preferences.ts";
import { browsePreferences, listPreferences } from "./preferences/list-preferences.ts";
import { storePreference } from "./preferences/store-preference.ts";
import { recallCandidates } from "./recall/candidates.ts";
import { recall } from "./recall/recall.ts";

/** What the API and the pages can do. Each takes its input unparsed, and authorizes it itself. */
const operations = {
  ...learningOperations,
  ...loginOperations,
  ...importOperations,
  ...agentOperations,
  ...modelOperations,
  ...catchUpOperations,
  ...jobOperations,
  ...noteOperations,
  authenticate,
  browseFacts,
  browsePreferences,
  confirmMemory,
  createToken,
  deleteAllFacts,
  deleteAllPreferences,
  deleteMemory,
  deleteOwned,
  deleteSelectedFacts,
  deleteSelectedPreferences,
  deleteWordings,
  describeEntity,
  downloadExport,
  editMemory,
  endSession,
  explainPolicy,
  getEnterprisePolicy,
  getExport,
  getMemory,
  getOrganizationPolicy,
  getOverview,
  getRepositoryPolicy,
  getSettings,
  getStatus,
  inspectEnterprisePolicy,
  inspectFact,
  inspectOrganizationPolicy,
  inspectRepositoryPolicy,
  inspectSettings,
  listAudit,
  listExports,
  listFacts,
  listGroups,
  listOwned,
  listPeople,
  listPreferences,
  listTokens,
  listWaitingFacts,
  previewDeletion,
  previewEnterprisePolicy,
  previewOrganizationPolicy,
  previewRepositoryPolicy,
  recall,
  recallCandidates,
  rejectMemory,
  requestExport,
  resumeSession,
  revokeToken,
  settleGroup,
  signIn,
  startSession,
  storeFact,
  storePreference,
  summarizeEntity,
  updateEnterprisePolicy,
  updateOrganizationPolicy,
  updateRepositoryPolicy,
  updateSettings,
  voteOnMemory,
};

type Bound<Operation> = Operation extends (context: Context, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

export type Operations = { [Name in keyof typeof operations]: Bound<(typeof operations)[Name]> };

export function bindOperations(context: Context): Operations {
  const entries = Object.entries(operations as Record<string, (context: Context, ...rest: never[]) => unknown>);
  return Object.fromEntries(entries.map(([name, operation]) => [name, operation.bind(null, context)])) as Operations;
}
