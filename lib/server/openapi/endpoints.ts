import { z } from "zod";
import { auditRequest, bulkDeleteRequest, ownedListRequest } from "../../domain/admin-requests.ts";
import { repositoryName } from "../../domain/fields.ts";
import { activityRequest } from "../../domain/learning-requests.ts";
import { formatBytes, limits } from "../../domain/limits.ts";
import { modelRemovalRequest } from "../../domain/model-requests.ts";
import { listRequest, pageRequest, refRequest, statusRequest } from "../../domain/requests.ts";
import type { Component } from "./components.ts";

/** JSON of a named schema, or else a media type. */
export type Content = Component | `application/${string}`;

export interface Endpoint {
  /** The method and the path under /api/v1. */
  route: string;
  id: string;
  summary: string;
  query?: z.ZodObject;
  body?: Content;
  /** By status: what it means, and what comes with it. */
  answers: Record<number, [description: string, content?: Content]>;
  withoutToken?: true;
}

type Extras = Pick<Endpoint, "query" | "body" | "withoutToken">;

function endpoint(
  route: string,
  id: string,
  summary: string,
  answer: Content | Endpoint["answers"],
  extras?: Extras,
): Endpoint {
  return { route, id, summary, answers: typeof answer === "string" ? { 200: ["OK", answer] } : answer, ...extras };
}

const done: Endpoint["answers"] = { 204: ["Done"] };
const stored: Endpoint["answers"] = { 200: ["It was known, and is reinforced", "Stored"], 201: ["Created", "Stored"] };
const JSON_LINES = "application/x-ndjson";

const places = {
  User: "/user",
  Repository: "/repos/{owner}/{repo}",
  Organization: "/orgs/{org}",
  Enterprise: "/enterprises/{slug}",
};

type Place = keyof typeof places;

const forEach = <Name extends Place>(names: Name[], describe: (name: Name, path: string) => Endpoint[]) =>
  names.flatMap((name) => describe(name, places[name]));

const importQuery = z.object({
  repository: repositoryName.optional().describe("For formats that name none."),
  me: z.enum(["true", "false"]).optional().describe("Records that name no repository are your preferences."),
  dryRun: z.enum(["true", "false"]).optional(),
  onConflict: z.enum(["skip", "error"]).optional(),
});

const facts = `${places.Repository}/facts`;
const suggestions = `${places.Repository}/suggestions`;
const backfill = `${places.Repository}/backfill`;
const preferenceQuery = listRequest.omit({ ref: true, folder: true, anchors: true });

/** By tag. A test holds that this names every route. */
export const endpoints: Record<string, Endpoint[]> = {
  Recall: [
    endpoint("POST /recall", "recall", "Recall what bears on a task, verified at a ref", "Recollection", {
      body: "RecallRequest",
    }),
    endpoint(
      "POST /recall/candidates",
      "recallCandidates",
      "Recall with anchors, for a client that verifies by itself",
      "Candidates",
      { body: "RecallRequest" },
    ),
    endpoint("GET /status", "getStatus", "See whether policy allows facts and preferences", "Status", {
      query: statusRequest,
    }),
  ],
  Memories: [
    endpoint(`POST ${facts}`, "storeFact", "Store a fact", stored, { body: "FactRequest" }),
    endpoint(`GET ${facts}`, "listFacts", "List facts by usefulness", "Facts", { query: listRequest }),
    endpoint(`DELETE ${facts}`, "deleteAllFacts", "Delete all of a repository's facts", "Deleted"),
    endpoint("POST /user/preferences", "storePreference", "Store a preference", stored, { body: "PreferenceRequest" }),
    endpoint("GET /user/preferences", "listPreferences", "List your preferences", "Preferences", {
      query: preferenceQuery,
    }),
    endpoint("DELETE /user/preferences", "deleteAllPreferences", "Delete all of your preferences", "Deleted"),
    endpoint("GET /memories/{id}", "getMemory", "Get a memory", "Memory", { query: refRequest }),
    endpoint("PATCH /memories/{id}", "editMemory", "Edit a memory", "Memory", { body: "EditRequest" }),
    endpoint("DELETE /memories/{id}", "deleteMemory", "Delete a memory", done),
    endpoint("POST /memories/{id}/confirm", "confirmMemory", "Confirm, approve or restore a memory", "Memory", {
      body: "ConfirmRequest",
    }),
    endpoint("POST /memories/{id}/reject", "rejectMemory", "Drop a pending edit, or delete a suggestion", done, {
      body: "RejectRequest",
    }),
    endpoint("DELETE /memories/{id}/wordings", "deleteWordings", "Delete a memory's earlier wordings", done),
    endpoint(
      "POST /memories/{id}/forget",
      "forgetMemory",
      "Delete your own memory, or downvote another's",
      "Forgotten",
    ),
    endpoint("POST /memories/{id}/votes", "voteOnMemory", "Vote on a memory", done, { body: "VoteRequest" }),
    endpoint("POST /votes", "vote", "Vote on a memory, given its id or its exact text", done, {
      body: "NamedVoteRequest",
    }),
  ],
  Notes: [
    endpoint("POST /user/notes", "runNoteCommand", "Run a command of the memory tool", "NoteAnswer", {
      body: "NoteCommand",
    }),
    endpoint("GET /user/notes", "listNotes", "List all your notes", "Notes", { query: pageRequest }),
    endpoint("DELETE /user/notes", "deleteAllNotes", "Delete all your notes", "Deleted"),
    endpoint("DELETE /user/notes/{id}", "deleteNote", "Delete a note", done),
    endpoint("POST /user/notes/import", "importNote", "Create a note unless its path is taken", "ImportedNote", {
      body: "NoteImport",
    }),
    endpoint("GET /user/notes/export", "exportNotes", "Download your notes", JSON_LINES),
  ],
  Learning: [
    endpoint(
      `GET ${suggestions}`,
      "listSuggestions",
      "List what waits for approval, with its evidence",
      "Suggestions",
      { query: pageRequest },
    ),
    endpoint(`POST ${suggestions}/approve`, "approveSuggestions", "Approve suggestions", "Approvals", {
      body: "DecisionRequest",
    }),
    endpoint(`POST ${suggestions}/reject`, "rejectSuggestions", "Delete suggestions for good", "Rejections", {
      body: "DecisionRequest",
    }),
    endpoint(`GET ${places.Repository}/activity`, "listActivity", "See what happened to facts, and why", "Activity", {
      query: activityRequest,
    }),
    endpoint(`GET ${backfill}`, "getBackfill", "See how far past reviews have been read", "Backfill"),
    endpoint(
      `POST ${backfill}`,
      "startBackfill",
      "Read past reviews",
      { 202: ["Under way", "Backfill"] },
      { body: "BackfillRequest" },
    ),
  ],
  Policy: [
    endpoint("GET /user/settings", "getSettings", "Get your settings", "PersonalSettings"),
    endpoint("PATCH /user/settings", "updateSettings", "Change your settings", "PersonalSettings", {
      body: "PersonalSettingsPatch",
    }),
    endpoint("GET /user/approval", "getApproval", "See whether you approve each store", "Approval"),
    ...forEach(["Repository", "Organization", "Enterprise"], (name, path) => [
      endpoint(`GET ${path}/policy`, `get${name}Policy`, "Get the policy", `${name}Policy`),
      endpoint(`PATCH ${path}/policy`, `update${name}Policy`, "Change the policy", `${name}Policy`, {
        body: `${name}PolicyPatch`,
      }),
    ]),
  ],
  Tokens: [
    endpoint(
      "POST /login",
      "collectLogin",
      "Collect the token of a sign-in through the browser",
      { 201: ["Approved", "Login"], 202: ["Not approved yet: ask again", "LoginWaiting"] },
      { body: "LoginRequest", withoutToken: true },
    ),
    ...forEach(["User", "Repository"], (name, path) => [
      endpoint(
        `POST ${path}/tokens`,
        `create${name}Token`,
        "Create a token, no wider than the one that asks",
        { 201: ["Created", "NewToken"] },
        { body: "TokenRequest" },
      ),
      endpoint(`GET ${path}/tokens`, `list${name}Tokens`, "List tokens", "Tokens", { query: pageRequest }),
      endpoint(`DELETE ${path}/tokens/{id}`, `revoke${name}Token`, "Revoke a token, and those that it created", done),
    ]),
  ],
  Administration: [
    ...forEach(["Organization", "Enterprise"], (name, path) =>
      ["Facts", "Preferences"].flatMap((title) => {
        const kind = title.toLowerCase();
        return [
          endpoint(`GET ${path}/${kind}`, `list${name}${title}`, `List the ${kind} that it owns`, "OwnedMemories", {
            query: ownedListRequest,
          }),
          endpoint(
            `DELETE ${path}/${kind}`,
            `delete${name}${title}`,
            `Delete the ${kind} that it owns, or one person's`,
            "DeletedOwned",
            { query: bulkDeleteRequest },
          ),
        ];
      }),
    ),
    ...forEach(["User", "Repository", "Organization", "Enterprise"], (name, path) => [
      endpoint(`GET ${path}/audit`, `list${name}Audit`, "Read the audit log, newest first", "AuditEntries", {
        query: auditRequest,
      }),
    ]),
  ],
  "Import and export": [
    endpoint(
      "POST /imports",
      "importMemories",
      `Import a file of up to ${formatBytes(limits.importBytes)}, in any supported format`,
      { 200: ["Progress and results, as JSON Lines", JSON_LINES] },
      { query: importQuery, body: "application/octet-stream" },
    ),
    ...forEach(["User", "Repository", "Organization", "Enterprise"], (name, path) => [
      endpoint(
        `POST ${path}/exports`,
        `request${name}Export`,
        "Request an export",
        { 202: ["Started", "Export"] },
        { body: "ExportRequest" },
      ),
    ]),
    endpoint("GET /exports/{id}", "getExport", "See how far an export is", "Export"),
    endpoint("GET /exports/{id}/download", "downloadExport", "Download an export", {
      200: ["One memory a line, in Copilot's import format", JSON_LINES],
    }),
  ],
  Operator: [
    endpoint("GET /admin/model", "getModel", "See the chosen model, and how the last call went", "ModelStatus"),
    endpoint("PUT /admin/model", "chooseModel", "Choose a model from a provider's list", "ModelStatus", {
      body: "ModelChoiceRequest",
    }),
    endpoint("DELETE /admin/model", "removeModel", "Turn the model off, and erase its key", done, {
      query: modelRemovalRequest,
    }),
    endpoint("POST /admin/model/list", "listModels", "List a provider's models", "Models", {
      body: "ModelListRequest",
    }),
    endpoint("GET /admin/installations", "listInstallations", "List the App's installations", "Installations", {
      query: pageRequest,
    }),
    endpoint("POST /admin/catch-up", "startCatchUp", "Catch up with GitHub now", { 202: ["Started"] }),
    endpoint("GET /admin/jobs", "listFailedJobs", "List the jobs that keep failing", "FailedJobs", {
      query: pageRequest,
    }),
    endpoint("POST /admin/jobs/{id}/retry", "retryJob", "Queue a job again, or ask GitHub for its delivery", {
      202: ["Started"],
    }),
    endpoint("DELETE /admin/jobs/{id}", "dismissJob", "Take a job off the list", done),
  ],
  Meta: [endpoint("GET /openapi.json", "getOpenApi", "Get this document", "application/json", { withoutToken: true })],
};
