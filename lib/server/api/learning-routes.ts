import { activityView } from "../../domain/activity.ts";
import { activityRequest, backfillRequest } from "../../domain/learning-requests.ts";
import { backfillView, suggestion } from "../../domain/learning-responses.ts";
import { decisionRequest, pageRequest } from "../../domain/requests.ts";
import { pageOf } from "../../domain/responses.ts";
import { approvals, rejections } from "../../operations/facts/decide-suggestions.ts";
import { route } from "./route.ts";

const path = "/repos/{owner}/{repo}";

export const learningRoutes = [
  route(`GET ${path}/suggestions`, "listSuggestions", "List what waits for approval, with its evidence", {
    query: pageRequest,
    response: pageOf(suggestion).meta({ id: "Suggestions" }),
    handle: (operations, { actor, repository, query }) => operations.listSuggestions(actor, repository, query),
  }),
  route(`POST ${path}/suggestions/approve`, "approveSuggestions", "Approve suggestions", {
    body: decisionRequest.meta({ id: "DecisionRequest" }),
    response: approvals.meta({ id: "Approvals" }),
    handle: (operations, { actor, repository, body }) => operations.approveSuggestions(actor, repository, body),
  }),
  route(`POST ${path}/suggestions/reject`, "rejectSuggestions", "Delete suggestions for good", {
    body: decisionRequest.meta({ id: "DecisionRequest" }),
    response: rejections.meta({ id: "Rejections" }),
    handle: (operations, { actor, repository, body }) => operations.rejectSuggestions(actor, repository, body),
  }),
  route(`GET ${path}/activity`, "listActivity", "See what happened to facts, and why", {
    query: activityRequest,
    response: pageOf(activityView).meta({ id: "Activity" }),
    handle: (operations, { actor, repository, query }) => operations.listActivity(actor, repository, query),
  }),
  route(`GET ${path}/backfill`, "getBackfill", "See how far past reviews have been read", {
    response: backfillView.meta({ id: "Backfill" }),
    handle: (operations, { actor, repository }) => operations.getBackfill(actor, repository),
  }),
  route(`POST ${path}/backfill`, "startBackfill", "Read past reviews", {
    body: backfillRequest.meta({ id: "BackfillRequest" }),
    response: backfillView.meta({ id: "Backfill" }),
    status: 202,
    handle: (operations, { actor, repository, body }) => operations.startBackfill(actor, repository, body),
  }),
];
