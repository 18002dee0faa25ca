import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { agentOfMcpClient } from "../../domain/agent-names.ts";
import type { MemoryBackend } from "../../mcp/backend.ts";
import type { Operations } from "../../operations/index.ts";

/** `caller.actor` is read at each step, since it is renewed after a wait for the person. */
export function backendFor(operations: Operations, caller: { actor: Actor }): MemoryBackend {
  return {
    recall: (args, clientName) =>
      operations.draftRecall(caller.actor, { ...args, client: agentOfMcpClient(clientName) ?? "mcp" }),
    async store(scope, repository, request) {
      if (scope === "user") return operations.storePreference(caller.actor, { ...request, repository });
      if (!repository) throw new IbidError("invalid_request", 'Name the fact\'s "repository", written owner/name.');
      return operations.storeFact(caller.actor, repository, request);
    },
    note: (args) => operations.runNoteCommand(caller.actor, args),
    recheck: (id, request) => operations.answerRecheck(caller.actor, id, request),
    vote: (args) => operations.voteByIdOrText(caller.actor, args),
    forget: (id) => operations.forgetMemory(caller.actor, id),
    approval: () => operations.getApproval(caller.actor),
    confirm: ({ id, revision }, ref) => operations.confirmMemory(caller.actor, id, { ref, revision }),
  };
}
