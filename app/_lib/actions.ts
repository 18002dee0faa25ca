"use server";

import type { PersonActor } from "@/lib/domain/access.ts";
import type { Kind } from "@/lib/domain/policy.ts";
import type { EntityKey } from "@/lib/operations/accounts/open-entity.ts";
import type { TokenHolder } from "@/lib/operations/admin/tokens.ts";
import type { ScopeKey } from "@/lib/operations/repositories/open-scope.ts";
import { asEntity, asKind, asScope, asTokenHolder } from "./arguments.ts";
import { attempt } from "./attempt.ts";
import { operations } from "./runtime.ts";
import { requirePageViewer, requireViewer } from "./viewer.ts";

// Each action calls the operation of the same name as the viewer. The operation validates and authorizes.

async function asViewer<Value>(operation: (actor: PersonActor) => Promise<Value>) {
  return attempt(requirePageViewer(await requireViewer("/")).then(operation));
}

export async function confirmMemoryAction(id: string, input: unknown) {
  return asViewer((actor) => operations().confirmMemory(actor, String(id), input));
}

export async function rejectMemoryAction(id: string, input: unknown) {
  return asViewer((actor) => operations().rejectMemory(actor, String(id), input));
}

export async function deleteWordingsAction(id: string) {
  return asViewer((actor) => operations().deleteWordings(actor, String(id)));
}

export async function editMemoryAction(id: string, input: unknown) {
  return asViewer((actor) => operations().editMemory(actor, String(id), input));
}

export async function deleteMemoryAction(id: string) {
  return asViewer((actor) => operations().deleteMemory(actor, String(id)));
}

export async function deleteSelectedFactsAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().deleteSelectedFacts(actor, String(repository), input));
}

export async function settleGroupAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().settleGroup(actor, String(repository), input));
}

export async function approveSuggestionsAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().approveSuggestions(actor, String(repository), input));
}

export async function rejectSuggestionsAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().rejectSuggestions(actor, String(repository), input));
}

export async function startBackfillAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().startBackfill(actor, String(repository), input));
}

export async function deleteAllFactsAction(repository: string) {
  return asViewer((actor) => operations().deleteAllFacts(actor, String(repository)));
}

export async function deleteSelectedPreferencesAction(input: unknown) {
  return asViewer((actor) => operations().deleteSelectedPreferences(actor, input));
}

export async function deleteAllPreferencesAction() {
  return asViewer((actor) => operations().deleteAllPreferences(actor));
}

export async function approveNoteAction(id: string, input: unknown) {
  return asViewer((actor) => operations().approveNote(actor, String(id), input));
}

export async function rejectNoteEditAction(id: string, input: unknown) {
  return asViewer((actor) => operations().rejectNoteEdit(actor, String(id), input));
}

export async function deleteNoteAction(id: string) {
  return asViewer((actor) => operations().deleteNote(actor, String(id)));
}

export async function deleteAllNotesAction() {
  return asViewer((actor) => operations().deleteAllNotes(actor));
}

export async function updateSettingsAction(input: unknown) {
  return asViewer((actor) => operations().updateSettings(actor, input));
}

export async function createTokenAction(holder: TokenHolder, input: unknown) {
  return asViewer((actor) => operations().createToken(actor, asTokenHolder(holder), input));
}

export async function approveLoginAction(input: unknown) {
  return asViewer((actor) => operations().approveLogin(actor, input));
}

export async function revokeTokenAction(holder: TokenHolder, id: string) {
  return asViewer((actor) => operations().revokeToken(actor, asTokenHolder(holder), String(id)));
}

export async function previewRepositoryPolicyAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().previewRepositoryPolicy(actor, String(repository), input));
}

export async function updateRepositoryPolicyAction(repository: string, input: unknown) {
  return asViewer((actor) => operations().updateRepositoryPolicy(actor, String(repository), input));
}

export async function previewOrganizationPolicyAction(login: string, input: unknown) {
  return asViewer((actor) => operations().previewOrganizationPolicy(actor, String(login), input));
}

export async function updateOrganizationPolicyAction(login: string, input: unknown) {
  return asViewer((actor) => operations().updateOrganizationPolicy(actor, String(login), input));
}

export async function previewEnterprisePolicyAction(slug: string, input: unknown) {
  return asViewer((actor) => operations().previewEnterprisePolicy(actor, String(slug), input));
}

export async function updateEnterprisePolicyAction(slug: string, input: unknown) {
  return asViewer((actor) => operations().updateEnterprisePolicy(actor, String(slug), input));
}

export async function previewDeletionAction(scope: ScopeKey, kind: Kind, input: unknown) {
  return asViewer((actor) => operations().previewDeletion(actor, asScope(scope), asKind(kind), input));
}

export async function deleteOwnedAction(entity: EntityKey, kind: Kind, input: unknown) {
  return asViewer((actor) => operations().deleteOwned(actor, asEntity(entity), asKind(kind), input));
}

export async function requestExportAction(scope: ScopeKey, input: unknown) {
  return asViewer((actor) => operations().requestExport(actor, asScope(scope), input));
}

export async function listExportsAction(scope: ScopeKey, holding: unknown) {
  return asViewer((actor) => operations().listExports(actor, asScope(scope), holding));
}

export async function getExportAction(id: string) {
  return asViewer((actor) => operations().getExport(actor, String(id)));
}

export async function listModelsAction(input: unknown) {
  return asViewer((actor) => operations().listModels(actor, input));
}

export async function chooseModelAction(input: unknown) {
  return asViewer((actor) => operations().chooseModel(actor, input));
}

export async function removeModelAction(input: unknown) {
  return asViewer((actor) => operations().removeModel(actor, input));
}

export async function startCatchUpAction() {
  return asViewer((actor) => operations().startCatchUp(actor));
}

export async function retryJobAction(id: string) {
  return asViewer((actor) => operations().retryJob(actor, String(id)));
}

export async function dismissJobAction(id: string) {
  return asViewer((actor) => operations().dismissJob(actor, String(id)));
}
