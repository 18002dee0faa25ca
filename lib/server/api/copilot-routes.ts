import { Hono } from "hono";
import { IbidError } from "../../base/errors.ts";
import { formatPlace } from "../../domain/citation.ts";
import type { CitationView, MemoryView } from "../../domain/memory.ts";
import { requiredReason } from "../../domain/required-reason.ts";
import type { Operations } from "../../operations/index.ts";
import { type Admit, requireToken } from "./admission.ts";
import { type Api, body, query, repository } from "./call.ts";

export const COPILOT_PATH = "/agents/swe/internal/memory/v0";

/** This client does not get the recall's text, so `maxChars` must not shorten its list. */
const LARGEST_BUDGET = 1_000_000;

/** Copilot Memory's own wire format, as VS Code's client used it. */
export function copilotRoutes(operations: Operations, admit: Admit): Hono<Api> {
  const api = new Hono<Api>();
  api.use(requireToken(admit));

  api.get("/:owner/:name/enabled", async (call) => {
    const { facts } = await operations.getStatus(call.var.actor, { repository: repository(call) });
    return call.json({ enabled: facts.allowed });
  });
  api.get("/:owner/:name/recent", async (call) => {
    const request = { repository: repository(call), limit: query(call).limit, maxChars: LARGEST_BUDGET };
    return call.json((await operations.recall(call.var.actor, request)).facts.map(entryOf));
  });
  api.put("/:owner/:name", async (call) => {
    const input = await body(call);
    const { outcome, id, state } = await operations.storeCopilotFact(call.var.actor, repository(call), input);
    return call.json({ id, state }, outcome === "created" ? 201 : 200);
  });

  api.all("*", () => {
    throw new IbidError("not_found", "No such route. There are GET …/enabled, GET …/recent and PUT /{owner}/{name}.");
  });
  return api;
}

/** The format has no nulls: an empty source is left out. */
function entryOf({ id, subject, fact, citations, reason, source }: MemoryView) {
  return {
    id,
    subject,
    fact,
    citations: citations.flatMap(formatCitation),
    reason: requiredReason(reason),
    source: Object.values(source).some(Boolean) ? source : undefined,
  };
}

function formatCitation(citation: CitationView): string[] {
  if (citation.type === "text") return [citation.text];
  return citation.status === "gone" ? [] : [formatPlace(citation.path, citation.lineStart, citation.lineEnd)];
}
