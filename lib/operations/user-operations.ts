// What the API and the pages can do. Each takes its input unparsed, and authorizes it itself.

export { getSettings, inspectSettings, updateSettings } from "./accounts/settings.ts";
export { endSession, resumeSession, signIn, startSession } from "./accounts/sign-in.ts";
export { deleteOwned, previewDeletion } from "./admin/delete-owned.ts";
export {
  getEnterprisePolicy,
  inspectEnterprisePolicy,
  previewEnterprisePolicy,
  updateEnterprisePolicy,
} from "./admin/enterprise-policy.ts";
export { explainPolicy } from "./admin/explain-policy.ts";
export { getOverview } from "./admin/get-overview.ts";
export { getUsage } from "./admin/get-usage.ts";
export { listAudit } from "./admin/list-audit.ts";
export { listOwned, listPeople } from "./admin/list-owned.ts";
export { browseOwnedFacts } from "./admin/list-owned-facts.ts";
export { approveLogin, redeemLogin } from "./admin/login.ts";
export { chooseModel, getModel, listModels, removeModel } from "./admin/model.ts";
export {
  getOrganizationPolicy,
  inspectOrganizationPolicy,
  previewOrganizationPolicy,
  updateOrganizationPolicy,
} from "./admin/organization-policy.ts";
export { previewRestored } from "./admin/preview-restored.ts";
export {
  getRepositoryPolicy,
  inspectRepositoryPolicy,
  previewRepositoryPolicy,
  updateRepositoryPolicy,
} from "./admin/repository-policy.ts";
export { describeEntity, summarizeEntity } from "./admin/summarize-entity.ts";
export { authenticate, createToken, listTokens, revokeToken } from "./admin/tokens.ts";
export { forgetMemory } from "./agents/forget-memory.ts";
export { getApproval } from "./agents/get-approval.ts";
export {
  confirmMemory,
  deleteMemory,
  deleteWordings,
  editMemory,
  getMemory,
  rejectMemory,
  voteOnMemory,
} from "./agents/memory-by-id.ts";
export { storeCopilotFact } from "./agents/store-copilot-fact.ts";
export { voteByIdOrText } from "./agents/vote-by-id-or-text.ts";
export { answerRecheck } from "./facts/answer-recheck.ts";
export { approveSuggestions, rejectSuggestions } from "./facts/decide-suggestions.ts";
export { deleteAllFacts, deleteSelectedFacts } from "./facts/delete-facts.ts";
export { describeRepository } from "./facts/describe-repository.ts";
export { inspectFact } from "./facts/get-fact.ts";
export { listGroups, settleGroup } from "./facts/groups.ts";
export { listActivity } from "./facts/list-activity.ts";
export { browseFacts, listFacts } from "./facts/list-facts.ts";
export { browseRechecks, listRechecks } from "./facts/list-rechecks.ts";
export { listSuggestions } from "./facts/list-suggestions.ts";
export { listWaitingFacts } from "./facts/list-waiting-facts.ts";
export { storeFact } from "./facts/store-fact.ts";
export { approveNote, rejectNoteEdit } from "./notes/approve-note.ts";
export { deleteAllNotes, deleteNote } from "./notes/delete-notes.ts";
export { editNote } from "./notes/edit-note.ts";
export { listNotes } from "./notes/list-notes.ts";
export { runNoteCommand } from "./notes/run-note-command.ts";
export { exportNotes, importNote } from "./notes/transfer-notes.ts";
export { deleteAllPreferences, deleteSelectedPreferences } from "./preferences/delete-preferences.ts";
export { browsePreferences, listPreferences } from "./preferences/list-preferences.ts";
export { storePreference } from "./preferences/store-preference.ts";
export { recallAffected } from "./recall/affected.ts";
export { recallCandidates } from "./recall/candidates.ts";
export { draftRecall, recall } from "./recall/recall.ts";
export { reportDeliveries } from "./recall/report-deliveries.ts";
export { getBackfill, startBackfill } from "./repositories/backfill.ts";
export { getStatus } from "./repositories/get-status.ts";
export { dismissJob, listFailedJobs, retryJob } from "./system/failed-jobs.ts";
export { getApp } from "./system/get-app.ts";
export { getCatchUp, listInstallations } from "./system/list-installations.ts";
export { startCatchUp } from "./system/request-catch-up.ts";
export { downloadExport } from "./transfer/download-export.ts";
export { getExport, listExports } from "./transfer/export.ts";
export { requestExport } from "./transfer/export-job.ts";
export { importFile } from "./transfer/import-file.ts";
