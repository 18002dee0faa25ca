import { exportRequest } from "../../domain/admin-requests.ts";
import { exportView } from "../../operations/transfer/export.ts";
import { jsonLines, route, sendDownload } from "./route.ts";
import { allScopes } from "./scopes.ts";

export const exportRoutes = [
  ...allScopes.map(({ title, path, keyOf }) =>
    route(`POST ${path}/exports`, `request${title}Export`, "Request an export", {
      body: exportRequest.meta({ id: "ExportRequest" }),
      response: exportView.meta({ id: "Export" }),
      status: 202,
      handle: (operations, input) => operations.requestExport(input.actor, keyOf(input), input.body),
    }),
  ),
  route("GET /exports/{id}", "getExport", "See how far an export is", {
    response: exportView.meta({ id: "Export" }),
    handle: (operations, { actor, id }) => operations.getExport(actor, id),
  }),
  route("GET /exports/{id}/download", "downloadExport", "Download an export", {
    openapi: { responses: jsonLines("One memory a line, in Copilot's import format") },
    handle: async (operations, { call, actor, id }) => sendDownload(call, await operations.downloadExport(actor, id)),
  }),
];
