import { forgetMemory } from "./forget-memory.ts";
import { getApproval } from "./get-approval.ts";
import { storeCopilotFact } from "./store-copilot-fact.ts";
import { voteByIdOrText } from "./vote-by-id-or-text.ts";

export const agentOperations = { forgetMemory, getApproval, storeCopilotFact, voteByIdOrText };
