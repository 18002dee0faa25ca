import { z } from "zod";
import type { StoreAnswer } from "../../domain/memory.ts";
import { candidate } from "../../domain/recall.ts";
import { factRequest, listRequest, rechecksRequest } from "../../domain/requests.ts";
import { deletedCount, memoryView, pageOf, rechecks, storeAnswer } from "../../domain/responses.ts";
import type { Call } from "./call.ts";
import { json, route } from "./route.ts";

export const storeResponses = {
  200: { description: "It was known, and is reinforced", content: json(storeAnswer) },
  201: { description: "Created", content: json(storeAnswer) },
};

export const sendStored = (call: Call, stored: StoreAnswer) =>
  call.json(stored, stored.outcome === "created" ? 201 : 200);

const listedFacts = z.array(z.union([candidate, memoryView])).describe("Candidates with `anchors=true`.");

export const factRoutes = [
  route("POST /repos/{owner}/{repo}/facts", "storeFact", "Store a fact", {
    body: factRequest.meta({ id: "FactRequest" }),
    openapi: { responses: storeResponses },
    handle: async (operations, { call, actor, repository, body }) =>
      sendStored(call, await operations.storeFact(actor, repository, body)),
  }),
  route("GET /repos/{owner}/{repo}/facts", "listFacts", "List facts, by usefulness unless `sort` says otherwise", {
    query: listRequest,
    response: pageOf(memoryView).extend({ items: listedFacts }).meta({ id: "Facts" }),
    handle: (operations, { actor, repository, query }) => operations.listFacts(actor, repository, query),
  }),
  route("GET /repos/{owner}/{repo}/rechecks", "listRechecks", "List the facts that are due for a re-check", {
    query: rechecksRequest,
    response: rechecks,
    handle: (operations, { actor, repository, query }) => operations.listRechecks(actor, repository, query),
  }),
  route("DELETE /repos/{owner}/{repo}/facts", "deleteAllFacts", "Delete all of a repository's facts", {
    response: deletedCount,
    handle: (operations, { actor, repository }) => operations.deleteAllFacts(actor, repository),
  }),
];
