import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { isInitializeRequest, type JSONRPCMessage, type RequestId, type Transport } from "@modelcontextprotocol/server";
import { z } from "zod";
import { sha256 } from "../../base/keyring.ts";
import type { Relay } from "../../db/relay.ts";
import { APPROVAL_TIMEOUT_MS, approvalForm, decisionOf, showsForms } from "../../mcp/approval.ts";
import type { Decision } from "../../mcp/tool.ts";

// A client of the 2025 protocols is asked on the open response to its call, and answers in a request of its own. That
// is the only state that /mcp keeps. If the answer goes to another replica, that one relays it.

const MAX_QUESTIONS = 1000;
const MAX_PER_TOKEN = 20;

/** Such a client sends its capabilities only in `initialize`. A session id records that it supports elicitation. */
export function sessionFor(message: unknown): string | undefined {
  return isInitializeRequest(message) && showsForms(message.params.capabilities) ? randomUUID() : undefined;
}

export interface Asker {
  tokenId: string;
  session: string;
}

/** The tool call on whose response stream a question is sent. */
interface OpenCall {
  id: RequestId;
  transport: Transport;
  response: ServerResponse;
}

interface Question {
  tokenId: string;
  /** The keys that match its answer, and the cancellation of its call. */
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

  function pose(asker: Asker, call: OpenCall, message: string) {
    const id = randomUUID();
    const addresses = [addressOf(asker, "question", id), addressOf(asker, "call", call.id)];
    const onRelayed = (relayed: string) => {
      const [address = "", decision] = relayed.split(" ");
      if (addresses.includes(address)) question.settle(decision as Decision);
    };
    const question: Question = { tokenId: asker.tokenId, addresses, settle: () => undefined };
    const decided = new Promise<Decision>((settle) => {
      question.settle = settle;
    });
    const send = (sent: JSONRPCMessage) =>
      void call.transport.send(sent, { relatedRequestId: call.id }).catch(() => question.settle("declined"));
    call.response.once("close", () => question.settle("declined"));
    const expiry = setTimeout(() => {
      send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      question.settle("unavailable");
    }, APPROVAL_TIMEOUT_MS);
    open.add(question);
    return relay
      .listening(onRelayed, () => {
        send({ jsonrpc: "2.0", id, method: "elicitation/create", params: approvalForm(message) });
        return decided;
      })
      .finally(() => {
        clearTimeout(expiry);
        open.delete(question);
      });
  }

  return {
    async ask(asker: Asker, call: OpenCall, message: string): Promise<Decision> {
      if (call.response.destroyed) return "declined";
      const held = [...open].filter(({ tokenId }) => tokenId === asker.tokenId);
      if (open.size >= MAX_QUESTIONS || held.length >= MAX_PER_TOKEN) return "unavailable";
      return pose(asker, call, message);
    },

    /** Settles the asker's question that this message answers, or whose call it cancels. */
    async receive(asker: Asker, message: unknown): Promise<void> {
      const decided = asker.session && decidedBy(asker, message);
      if (!decided) return;
      const [address, decision] = decided;
      const here = [...open].filter(({ addresses }) => addresses.includes(address));
      for (const question of here) question.settle(decision);
      if (here.length === 0) await relay.send(`${address} ${decision}`);
    },
  };
}
