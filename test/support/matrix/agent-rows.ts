import { randomUUID } from "node:crypto";

// Rows as in rows.ts, for what agents need beyond the other routes.

const memory = () => ({ fact: `Rule ${randomUUID()} holds`, citations: 'User input: "so it is"' });

async function newMemory(target, { stack }) {
  if (target.kind === "repository") return stack.store(target.name, memory(), target.admin);
  return (await stack.api(target.name).post("/user/preferences", memory())).body.memory;
}

const onFact = { on: ["repository"], needs: "write", writes: true, machines: true };
const onRecall = { on: ["repository"], needs: "read", machines: true };
const onPreference = { on: ["preference"], needs: "self", writes: true, personal: true };

const forget = {
  operation: "forgetMemory",
  args: async (...context) => [(await newMemory(...context)).id],
  route: (_, [id]) => ["POST", `/memories/${id}/forget`],
};

const vote = { operation: "voteByIdOrText", route: (_, [body]) => ["POST", "/votes", body] };

export const agentRows = [
  { ...forget, ...onFact },
  { ...forget, ...onPreference },
  {
    ...vote,
    ...onFact,
    args: async (target, context) => [
      { repository: target.name, fact: (await newMemory(target, context)).fact, direction: "upvote" },
    ],
  },
  {
    ...vote,
    ...onPreference,
    args: async (...context) => [{ id: (await newMemory(...context)).id, direction: "upvote" }],
  },
  { operation: "draftRecall", ...onRecall, args: ({ name }) => [{ repository: name }] },
  {
    operation: "reportDeliveries",
    ...onRecall,
    args: ({ name }) => [{ repository: name, moment: "prompt" }],
    route: (_, [body]) => ["POST", "/recall/deliveries", body],
  },
  { operation: "storeCopilotFact", ...onFact, args: ({ name }) => [name, { ...memory(), citations: [] }] },
  {
    operation: "getApproval",
    on: ["user"],
    needs: "machine",
    machines: true,
    args: () => [],
    route: () => ["GET", "/user/approval"],
  },
];
