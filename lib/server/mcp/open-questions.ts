import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { isInitializeRequest, type RequestId } from "@modelcontextprotocol/server";
import { z } from "zod";
import { APPROVAL_PATIENCE_MS, approvalForm, decisionOf, showsForms } from "../../mcp/approval.ts";
import type { Decision } from "../../mcp/tool.ts";
import { sendEvent } from "./reply.ts";

// A client of the 2025 protocols is asked on the open response to its call, and answers in a request of its own. That
// is the only state that /mcp keeps. If the answer goes to another replica, the question expires as "unavailable".

const MOST_QUESTIONS = 1000;
const MOST_FOR_A_TOKEN = 20;

/** Such a client tells only once whether it can ask. One that can gets a session id, whose return says just that. */
export function sessionFor(message: unknown): string | undefined {
  return isInitializeRequest(message) && showsForms(message.params.capabilities) ? randomUUID() : undefined;
}

export interface Asker {
  tokenId: string;
  session: string;
}

interface Question extends Asker {
  callId: RequestId;
  settle(decision: Decision): void;
}

const answer = z.object({ id: z.string(), method: z.never().optional(), result: z.unknown().optional() });

const cancellation = z.object({
  method: z.literal("notifications/cancelled"),
  params: z.object({ requestId: z.union([z.string(), z.number()]) }),
});

export function createOpenQuestions() {
  const open = new Map<string, Question>();
  const heldBy = (tokenId: string) => [...open].filter(([, question]) => question.tokenId === tokenId);

  return {
    async ask(asker: Asker, callId: RequestId, response: ServerResponse, message: string): Promise<Decision> {
      if (response.destroyed) return "declined";
      if (open.size >= MOST_QUESTIONS || heldBy(asker.tokenId).length >= MOST_FOR_A_TOKEN) return "unavailable";
      const id = randomUUID();
      let expiry: NodeJS.Timeout | undefined;
      const decision = await new Promise<Decision>((settle) => {
        open.set(id, { ...asker, callId, settle });
        response.once("close", () => settle("declined"));
        expiry = setTimeout(() => {
          sendEvent(response, { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
          settle("unavailable");
        }, APPROVAL_PATIENCE_MS);
        sendEvent(response, { jsonrpc: "2.0", id, method: "elicitation/create", params: approvalForm(message) });
      });
      clearTimeout(expiry);
      open.delete(id);
      return decision;
    },

    /** Settles the asker's question that this message answers, or whose call it cancels. */
    hear({ tokenId, session }: Asker, message: unknown): void {
      const [answered, cancelled] = [answer.safeParse(message).data, cancellation.safeParse(message).data];
      for (const [id, question] of heldBy(tokenId)) {
        if (question.session !== session) continue;
        if (answered?.id === id) question.settle(decisionOf(answered.result));
        if (cancelled?.params.requestId === question.callId) question.settle("declined");
      }
    },
  };
}
