import { type ClientCapabilities, inputRequired, inputResponse } from "@modelcontextprotocol/server";
import type { StoreRequest } from "../domain/requests.ts";
import type { Scope } from "./backend.ts";
import type { Ask, Decision } from "./tool.ts";

/** Shows all that agents will later read, so that nothing is approved unseen. */
export function approvalQuestion(scope: Scope, repository: string | undefined, request: StoreRequest): string {
  const audience = scope === "user" ? "as your own preference" : `for everyone in ${repository ?? "this repository"}`;
  const citations = [request.citations ?? []].flat().flatMap((cited) => {
    if (typeof cited === "string") return cited;
    if (cited.type === "kept") return [];
    return cited.type === "text" ? cited.text : [cited.path, cited.note ?? ""].join(" ").trim();
  });
  const details = {
    Subject: request.subject,
    Reason: request.reason,
    Citations: citations.join("; "),
    "Applies to": request.paths?.join(", "),
    Replaces: [request.replaces ?? []].flat().join(", "),
  };
  const lines = Object.entries(details).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  return [`Remember this ${audience}?`, request.fact, lines.join("\n")].join("\n\n").trim();
}

/** A form without fields: the client's own accept and decline are the answer. */
export function approvalForm(message: string) {
  return { message, requestedSchema: { type: "object" as const, properties: {} } };
}

/** A client that names no mode means forms, which were once the only one. */
export function showsForms(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  return Boolean(modes && (modes.form || !modes.url));
}

export function decisionOf(result: unknown): Decision {
  const response = inputResponse({ result }, "result");
  if (response.kind !== "elicit") return "unavailable";
  return response.action === "accept" ? "accepted" : "declined";
}

/** Since the protocol of 2026 the question is the call's result, and the client repeats the call with the answer. */
export function askByRetry(capabilities: ClientCapabilities | undefined, responses?: Record<string, unknown>): Ask {
  return async (message) => {
    if (responses) return decisionOf(responses.approval);
    if (!showsForms(capabilities)) return "unavailable";
    return inputRequired({ inputRequests: { approval: inputRequired.elicit(approvalForm(message)) } });
  };
}

/**
 * How long an older client's call is held open for a person. It ends just before the minute after which clients and
 * proxies give a call up, so that the memory is stored as a suggestion and not lost.
 */
export const APPROVAL_TIMEOUT_MS = 55_000;
