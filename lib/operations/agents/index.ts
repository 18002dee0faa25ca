import { forgetMemory } from "./forget-memory.ts";
import { needsApproval } from "./needs-approval.ts";
import { storeCopilotFact } from "./store-copilot-fact.ts";
import { voteByIdOrText } from "./vote-by-id-or-text.ts";

export const agentOperations = { forgetMemory, needsApproval, storeCopilotFact, voteByIdOrText };
