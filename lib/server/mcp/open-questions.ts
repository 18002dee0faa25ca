import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { isInitializeRequest, type RequestId } from "@modelcontextprotocol/server";
import { z } from "zod";
import { sha256 } from "../../base/keyring.ts";
import type { Relay } from "../../db/relay.ts";
import { APPROVAL_TIMEOUT_MS, approvalForm, decisionOf, showsForms } from "../../mcp/approval.ts";
import type { Decision } from "../../mcp/tool.ts";
import { sendEvent } from "./reply.ts";

// A client of the 2025 protocols is asked on the open response to its call, and answers in a request of its own. That
// is the only state that /mcp keeps. If the answer goes to another replica, that one relays it.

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

interface Question {
  tokenId: string;
  /** Where its answer goes, and where the cancellation of its call. */
  addresses: string[];
  settle(decision: Decision): void;
}

const answer = z.object({ id: z.string(), method: z.never().optional(), result: z.unknown().optional() });

const cancellation = z.object({
  method: z.literal("notifications/cancelled"),
  params: z.object({ requestId: z.union([z.string(), z.number()]) }),
});

const addressOf = ({ tokenId, session }: Asker, kind: "question" | "call", id: RequestId) =>
  sha256(JSON.stringify([tokenId, session, kind, id]));

/** What a message decides, if it answers a question or cancels a call. */
function decidedBy(asker: Asker, message: unknown): [address: string, Decision] | undefined {
  const answered = answer.safeParse(message).data;
  const cancelled = cancellation.safeParse(message).data;
  if (answered) return [addressOf(asker, "question", answered.id), decisionOf(answered.result)];
  return cancelled && [addressOf(asker, "call", cancelled.params.requestId), "declined"];
}

export function createOpenQuestions(relay: Relay) {
  const open = new Set<Question>();

  function pose(asker: Asker, callId: RequestId, response: ServerResponse, message: string) {
    const id = randomUUID();
    const addresses = [addressOf(asker, "question", id), addressOf(asker, "call", callId)];
    const hear = (relayed: string) => {
      const [address = "", decision] = relayed.split(" ");
      if (addresses.includes(address)) question.settle(decision as Decision);
    };
    const question: Question = { tokenId: asker.tokenId, addresses, settle: () => undefined };
    const decided = new Promise<Decision>((settle) => {
      question.settle = settle;
    });
    response.once("close", () => question.settle("declined"));
    const expiry = setTimeout(() => {
      sendEvent(response, { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      question.settle("unavailable");
    }, APPROVAL_TIMEOUT_MS);
    open.add(question);
    return relay
      .listening(hear, () => {
        sendEvent(response, { jsonrpc: "2.0", id, method: "elicitation/create", params: approvalForm(message) });
        return decided;
      })
      .finally(() => {
        clearTimeout(expiry);
        open.delete(question);
      });
  }

  return {
    async ask(asker: Asker, callId: RequestId, response: ServerResponse, message: string): Promise<Decision> {
      if (response.destroyed) return "declined";
      const held = [...open].filter(({ tokenId }) => tokenId === asker.tokenId);
      if (open.size >= MOST_QUESTIONS || held.length >= MOST_FOR_A_TOKEN) return "unavailable";
      return pose(asker, callId, response, message);
    },

    /** Settles the asker's question that this message answers, or whose call it cancels. */
    async hear(asker: Asker, message: unknown): Promise<void> {
      const decided = asker.session && decidedBy(asker, message);
      if (!decided) return;
      const [address, decision] = decided;
      const here = [...open].filter(({ addresses }) => addresses.includes(address));
      for (const question of here) question.settle(decision);
      if (here.length === 0) await relay.send(`${address} ${decision}`);
    },
  };
}
