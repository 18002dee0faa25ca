import { endSession, resumeSession, startSession } from "./accounts/sessions.ts";
import { getSettings, inspectSettings, updateSettings } from "./accounts/settings.ts";
import { signIn } from "./accounts/sign-in.ts";
import { approveLogin } from "./admin/approve-login.ts";
import { chooseModel } from "./admin/choose-model.ts";
import { deleteOwned, previewDeletion } from "./admin/delete-owned.ts";
import {
  getEnterprisePolicy,
  inspectEnterprisePolicy,
  previewEnterprisePolicy,
  updateEnterprisePolicy,
} from "./admin/enterprise-policy.ts";
import { explainPolicy } from "./admin/explain-policy.ts";
import { getModel } from "./admin/get-model.ts";
import { getOverview } from "./admin/get-overview.ts";
import { listAudit } from "./admin/list-audit.ts";
import { listModels } from "./admin/list-models.ts";
import { listOwned, listPeople } from "./admin/list-owned.ts";
import {
  getOrganizationPolicy,
  inspectOrganizationPolicy,
  previewOrganizationPolicy,
  updateOrganizationPolicy,
} from "./admin/organization-policy.ts";
import { redeemLogin } from "./admin/redeem-login.ts";
import { removeModel } from "./admin/remove-model.ts";
import {
  getRepositoryPolicy,
  inspectRepositoryPolicy,
  previewRepositoryPolicy,
  updateRepositoryPolicy,
} from "./admin/repository-policy.ts";
import { describeEntity, summarizeEntity } from "./admin/summarize-entity.ts";
import { authenticate, createToken, listTokens, revokeToken } from "./admin/tokens.ts";
import { forgetMemory } from "./agents/forget-memory.ts";
import { getApproval } from "./agents/get-approval.ts";
import {
  confirmMemory,
  deleteMemory,
  deleteWordings,
  editMemory,
  getMemory,
  rejectMemory,
  voteOnMemory,
} from "./agents/memory-by-id.ts";
import { storeCopilotFact } from "./agents/store-copilot-fact.ts";
import { voteByIdOrText } from "./agents/vote-by-id-or-text.ts";
import type { Context } from "./context.ts";
import { approveSuggestions, rejectSuggestions } from "./facts/decide-suggestions.ts";
import { deleteAllFacts, deleteSelectedFacts } from "./facts/delete-facts.ts";
import { describeRepository } from "./facts/describe-repository.ts";
import { inspectFact } from "./facts/get-fact.ts";
import { listGroups, settleGroup } from "./facts/groups.ts";
import { listActivity } from "./facts/list-activity.ts";
import { browseFacts, listFacts } from "./facts/list-facts.ts";
import { listSuggestions } from "./facts/list-suggestions.ts";
import { listWaitingFacts } from "./facts/list-waiting-facts.ts";
import { storeFact } from "./facts/store-fact.ts";
import { approveNote, rejectNoteEdit } from "./notes/approve-note.ts";
import { deleteAllNotes, deleteNote } from "./notes/delete-notes.ts";
import { listNotes } from "./notes/list-notes.ts";
import { runNoteCommand } from "./notes/run-note-command.ts";
import { exportNotes, importNote } from "./notes/transfer-notes.ts";
import { deleteAllPreferences, deleteSelectedPreferences } from "./preferences/delete-preferences.ts";
import { browsePreferences, listPreferences } from "./preferences/list-preferences.ts";
import { storePreference } from "./preferences/store-preference.ts";
import { recallCandidates } from "./recall/candidates.ts";
import { recall } from "./recall/recall.ts";
import { getBackfill, startBackfill } from "./repositories/backfill.ts";
import { getStatus } from "./repositories/get-status.ts";
import { listFailedJobs } from "./system/list-failed-jobs.ts";
import { listInstallations } from "./system/list-installations.ts";
import { startCatchUp } from "./system/request-catch-up.ts";
import { dismissJob, retryJob } from "./system/retry-job.ts";
import { downloadExport } from "./transfer/download-export.ts";
import { getExport, listExports } from "./transfer/export.ts";
import { importFile } from "./transfer/import-file.ts";
import { requestExport } from "./transfer/request-export.ts";

/** What the API and the pages can do. Each takes its input unparsed, and authorizes it itself. */
const operations = {
  approveLogin,
  approveNote,
  approveSuggestions,
  authenticate,
  browseFacts,
  browsePreferences,
  chooseModel,
  confirmMemory,
  createToken,
  deleteAllFacts,
  deleteAllNotes,
  deleteAllPreferences,
  deleteMemory,
  deleteNote,
  deleteOwned,
  deleteSelectedFacts,
  deleteSelectedPreferences,
  deleteWordings,
  describeEntity,
  describeRepository,
  dismissJob,
  downloadExport,
  editMemory,
  endSession,
  explainPolicy,
  exportNotes,
  forgetMemory,
  getApproval,
  getBackfill,
  getEnterprisePolicy,
  getExport,
  getMemory,
  getModel,
  getOrganizationPolicy,
  getOverview,
  getRepositoryPolicy,
  getSettings,
  getStatus,
  importFile,
  importNote,
  inspectEnterprisePolicy,
  inspectFact,
  inspectOrganizationPolicy,
  inspectRepositoryPolicy,
  inspectSettings,
  listActivity,
  listAudit,
  listExports,
  listFacts,
  listFailedJobs,
  listGroups,
  listInstallations,
  listModels,
  listNotes,
  listOwned,
  listPeople,
  listPreferences,
  listSuggestions,
  listTokens,
  listWaitingFacts,
  previewDeletion,
  previewEnterprisePolicy,
  previewOrganizationPolicy,
  previewRepositoryPolicy,
  recall,
  recallCandidates,
  redeemLogin,
  rejectMemory,
  rejectNoteEdit,
  rejectSuggestions,
  removeModel,
  requestExport,
  resumeSession,
  retryJob,
  revokeToken,
  runNoteCommand,
  settleGroup,
  signIn,
  startBackfill,
  startCatchUp,
  startSession,
  storeCopilotFact,
  storeFact,
  storePreference,
  summarizeEntity,
  updateEnterprisePolicy,
  updateOrganizationPolicy,
  updateRepositoryPolicy,
  updateSettings,
  voteByIdOrText,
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
