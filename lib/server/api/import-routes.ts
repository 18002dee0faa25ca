import { formatBytes, limits } from "../../domain/limits.ts";
import { importRequest } from "../../operations/transfer/import-file.ts";
import { readBody } from "./body.ts";
import { jsonLines, route, sendDownload } from "./route.ts";

const summary = `Import a file of up to ${formatBytes(limits.importBytes)}, in any supported format`;

export const importRoute = route("POST /imports", "importMemories", summary, {
  openapi: {
    request: { query: importRequest, body: { required: true, content: { "application/octet-stream": {} } } },
    responses: jsonLines("Progress and results, as JSON Lines"),
  },
  async handle(operations, { call, actor, query }) {
    // A bare `?dryRun` means true. Dropped like other empty parameters, it would store everything.
    const flags = ["dryRun", "me"].filter((name) => call.req.query(name) === "").map((name) => [name, true]);
    const file = await readBody(call.env.incoming, limits.importBytes);
    return sendDownload(call, await operations.importFile(actor, { ...query, ...Object.fromEntries(flags) }, file));
  },
});
