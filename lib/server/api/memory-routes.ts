import { z } from "zod";
import {
  confirmRequest,
  editRequest,
  recheckRequest,
  refRequest,
  rejectRequest,
  voteRequest,
} from "../../domain/requests.ts";
import { memoryView } from "../../domain/responses.ts";
import { namedVoteRequest } from "../../operations/agents/vote-by-id-or-text.ts";
import { route } from "./route.ts";

export const memoryRoutes = [
  route("GET /memories/{id}", "getMemory", "Get a memory", {
    query: refRequest,
    response: memoryView,
    handle: (operations, { actor, id, query }) => operations.getMemory(actor, id, query),
  }),
  route("PATCH /memories/{id}", "editMemory", "Edit a memory", {
    body: editRequest.meta({ id: "EditRequest" }),
    response: memoryView,
    handle: (operations, { actor, id, body }) => operations.editMemory(actor, id, body),
  }),
  route("DELETE /memories/{id}", "deleteMemory", "Delete a memory", {
    handle: (operations, { actor, id }) => operations.deleteMemory(actor, id),
  }),
  route("POST /memories/{id}/confirm", "confirmMemory", "Confirm, approve or restore a memory", {
    body: confirmRequest.meta({ id: "ConfirmRequest" }),
    response: memoryView,
    handle: (operations, { actor, id, body }) => operations.confirmMemory(actor, id, body),
  }),
  route("POST /memories/{id}/recheck", "answerRecheck", "Say whether a fact holds after its code has changed", {
    body: recheckRequest.meta({ id: "RecheckRequest" }),
    response: memoryView,
    handle: (operations, { actor, id, body }) => operations.answerRecheck(actor, id, body),
  }),
  route("POST /memories/{id}/reject", "rejectMemory", "Drop a pending edit, or delete a suggestion", {
    body: rejectRequest.meta({ id: "RejectRequest" }),
    handle: (operations, { actor, id, body }) => operations.rejectMemory(actor, id, body),
  }),
  route("DELETE /memories/{id}/wordings", "deleteWordings", "Delete a memory's earlier wordings", {
    handle: (operations, { actor, id }) => operations.deleteWordings(actor, id),
  }),
  route("POST /memories/{id}/forget", "forgetMemory", "Delete your own memory, or downvote another's", {
    response: z
      .object({
        outcome: z.enum(["deleted", "downvoted"]),
        restored: z.array(z.string()).optional().describe("The ids of what it had replaced, which are active again."),
      })
      .meta({ id: "Forgotten" }),
    handle: (operations, { actor, id }) => operations.forgetMemory(actor, id),
  }),
  route("POST /memories/{id}/votes", "voteOnMemory", "Vote on a memory", {
    body: voteRequest.meta({ id: "VoteRequest" }),
    handle: (operations, { actor, id, body }) => operations.voteOnMemory(actor, id, body),
  }),
  route("POST /votes", "vote", "Vote on a memory, given its id or its exact text", {
    body: namedVoteRequest.meta({ id: "NamedVoteRequest" }),
    handle: (operations, { actor, body }) => operations.voteByIdOrText(actor, body),
  }),
];
