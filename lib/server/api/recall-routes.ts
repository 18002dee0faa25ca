import { candidates, policyStatus, recollection } from "../../domain/recall.ts";
import { affectedRequest, deliveriesRequest, recallRequest, statusRequest } from "../../domain/requests.ts";
import { route } from "./route.ts";

export const recallRoutes = [
  route("POST /recall", "recall", "Recall what bears on a task, verified at a ref", {
    body: recallRequest.meta({ id: "RecallRequest" }),
    response: recollection.meta({ id: "Recollection" }),
    handle: (operations, { actor, body }) => operations.recall(actor, body),
  }),
  route("POST /recall/candidates", "recallCandidates", "Recall with anchors, for a client that verifies by itself", {
    body: recallRequest.meta({ id: "RecallRequest" }),
    response: candidates.meta({ id: "Candidates" }),
    handle: (operations, { actor, body }) => operations.recallCandidates(actor, body),
  }),
  route("POST /recall/deliveries", "reportDeliveries", "Report which of the recalled memories an agent was given", {
    body: deliveriesRequest,
    handle: (operations, { actor, body }) => operations.reportDeliveries(actor, body),
  }),
  route("POST /recall/affected", "recallAffected", "List the facts that a change to some files could make stale", {
    body: affectedRequest,
    response: candidates.pick({ facts: true }),
    handle: (operations, { actor, body }) => operations.recallAffected(actor, body),
  }),
  route("GET /status", "getStatus", "See whether policy allows facts and preferences", {
    query: statusRequest,
    response: policyStatus,
    handle: (operations, { actor, query }) => operations.getStatus(actor, query),
  }),
];
