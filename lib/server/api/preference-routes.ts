import { preferenceListRequest, preferenceRequest } from "../../domain/requests.ts";
import { deletedCount, memoryView, pageOf } from "../../domain/responses.ts";
import { sendStored, storeResponses } from "./fact-routes.ts";
import { route } from "./route.ts";

export const preferenceRoutes = [
  route("POST /user/preferences", "storePreference", "Store a preference", {
    body: preferenceRequest.meta({ id: "PreferenceRequest" }),
    openapi: { responses: storeResponses },
    handle: async (operations, { call, actor, body }) =>
      sendStored(call, await operations.storePreference(actor, body)),
  }),
  route("GET /user/preferences", "listPreferences", "List your preferences", {
    query: preferenceListRequest.omit({ ref: true, folder: true, anchors: true }),
    response: pageOf(memoryView).meta({ id: "Preferences" }),
    handle: (operations, { actor, query }) => operations.listPreferences(actor, query),
  }),
  route("DELETE /user/preferences", "deleteAllPreferences", "Delete all of your preferences", {
    response: deletedCount,
    handle: (operations, { actor }) => operations.deleteAllPreferences(actor),
  }),
];
