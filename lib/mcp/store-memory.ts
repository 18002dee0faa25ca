import { z } from "zod";
import { isIbidError } from "../base/errors.ts";
import { repositoryName } from "../domain/fields.ts";
import { guardMemory } from "../domain/guard/guard.ts";
import { limits } from "../domain/limits.ts";
import { type StoreAnswer, shortId } from "../domain/memory.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { storeRequest } from "../domain/requests.ts";
import { approvalQuestion } from "./approval.ts";
import type { MemoryBackend } from "./backend.ts";
import { refuseWrongScope, scopeNeeded } from "./scope.ts";
import { answer, choice, type MemoryTool, repositoryArgument, text, texts } from "./tool.ts";

const destination = z.object({ repository: repositoryName.optional() });

export const storeMemory: MemoryTool = {
  name: "store_memory",
  writes: true,
  describe: (local) => ({
    title: "Store a memory",
    description:
      "Remember something for later tasks and other agents: a convention, a command that you ran successfully, a " +
      "pitfall, code that must change together, or a preference that the user stated. Store only what will stay true " +
      "and is not plain from a glance at the code, one self-contained statement a call. " +
      "Never store secrets, personal or confidential data, or short-lived notes about the current task. " +
      "The result lists similar memories: if yours corrects or supersedes one, store yours again with its id in replaces. " +
      "To agree with a memory that exists, upvote it instead of rewording it.",
    inputSchema: {
      type: "object",
      properties: {
        scope: choice(
          ["repository", "user"],
          "repository: true of this code, and shared with all who can read it. user: how this person likes to work, in every repository. If unclear, ask the user.",
        ),
        fact: text(
          `One or two specific sentences, such as "Amounts are integer cents; format them with formatMoney()." At most ${limits.textCharacters} characters.`,
        ),
        citations: texts(
          `The evidence, at least one. The few lines that show it, as src/money.ts:3-9 or package.json:scripts${local ? " (uncommitted code too)" : ""}: when they change, the fact is checked again. Or the user's words, as User input: "…". With neither, a fact waits for a person's approval.`,
        ),
        subject: text("The topic in a word or two, such as testing."),
        reason: text("Why it matters for later tasks."),
        paths: texts("Globs, if it holds only for some files."),
        replaces: texts("The ids of memories that this one corrects or supersedes."),
        repository: repositoryArgument(local, "Required for scope repository."),
        ref: text(
          local
            ? "Leave out: citations are read from the working tree."
            : "The pushed branch or commit that has the cited lines. By default, the default branch.",
        ),
        source: { type: "object", properties: { agent: text("Your product's name."), model: text("Your model.") } },
      },
      required: ["scope", "fact", "citations"],
    },
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  }),

  async call({ scope, repository: named, ...written }, { backend, ask }) {
    if (scope !== "repository" && scope !== "user") throw scopeNeeded();
    const { repository } = parseRequest(destination, { repository: named });
    const proposal = parseRequest(storeRequest, written);
    refuseWrongScope(scope, proposal);
    const request = { ...written, needsEvidence: true };
    const { requireApproval, canApprove } = await backend.approval();
    // Whoever holds a token can answer the question too, so with a `memory` token the person approves on the page.
    if (!requireApproval || !canApprove) return report(await backend.store(scope, repository, request));

    // Text that the guard refuses must not be shown in the question either.
    guardMemory(proposal);
    const decision = await ask(approvalQuestion(scope, repository, proposal));
    if (typeof decision !== "string") return decision;
    if (decision === "declined") {
      return answer("The user did not approve it, so nothing was stored. Do not try again.");
    }
    const stored = await backend.store(scope, repository, request);
    const isWaiting = stored.outcome === "created" && stored.memory.state === "suggested";
    return decision === "accepted" && isWaiting ? approve(backend, stored, proposal.ref) : report(stored);
  },
};

async function approve(backend: MemoryBackend, stored: StoreAnswer, ref: string | undefined) {
  try {
    return report({ ...stored, memory: await backend.confirm(stored.memory, ref) });
  } catch (error) {
    if (!isIbidError(error)) throw error;
    return report(stored, `The user's approval did not make it active. ${error.message}`);
  }
}

/** The local backend adds a `note` where the cited code is not pushed yet. */
function report(stored: StoreAnswer & { note?: string }, remark?: string) {
  const { outcome, memory, similar } = stored;
  const kind = memory.scope === "user" ? "preference" : "fact";
  const lines = [`${outcome === "created" ? "Stored the" : "Reinforced the known"} ${kind} ${shortId(memory.id)}.`];
  if (remark) lines.push(remark);
  if (stored.warning) lines.push(stored.warning);
  if (stored.note) lines.push(stored.note);
  if (memory.state === "suggested") {
    lines.push(`It is suggested, and is not recalled until it is approved at ${memory.url}`);
  } else if (memory.state !== "active") {
    lines.push(`It is ${memory.state}, and so not recalled. A person can review it at ${memory.url}`);
  }
  if (memory.pendingEdit) lines.push(`A change to it, such as what it replaces, waits for approval at ${memory.url}`);
  if (similar.length > 0) {
    lines.push(
      "Similar memories:",
      ...similar.map(({ id, relation, fact }) => `- ${shortId(id)} (${relation}): ${JSON.stringify(fact)}`),
      "If yours corrects or supersedes any of them, call store_memory again with the same fact and their ids in replaces.",
    );
  }
  return answer(lines.join("\n"));
}
