import type { Context } from "./context.ts";
import { confirmFact } from "./facts/confirm-fact.ts";
import { deleteAllFacts, deleteFact, deleteSelectedFacts } from "./facts/delete-facts.ts";
import { editFact } from "./facts/edit-fact.ts";
import { getFact, inspectFact } from "./facts/get-fact.ts";
import { browseFacts, listFacts } from "./facts/list-facts.ts";
import { recall } from "./facts/recall.ts";
import { storeFact } from "./facts/store-fact.ts";
import { voteOnFact } from "./facts/vote-on-fact.ts";
import { getOverview } from "./people/get-overview.ts";
import { getStatus } from "./people/get-status.ts";
import { resumeSession, signIn } from "./people/sign-in.ts";
import { authenticate, createToken, listTokens, revokeToken } from "./people/tokens.ts";

/** What the API and the pages can do. Each takes its input unparsed, and authorizes it itself. */
const operations = {
  authenticate,
  browseFacts,
  confirmFact,
  createToken,
  deleteAllFacts,
  deleteFact,
  deleteSelectedFacts,
  editFact,
  getFact,
  getOverview,
  getStatus,
  inspectFact,
  listFacts,
  listTokens,
  recall,
  resumeSession,
  revokeToken,
  signIn,
  storeFact,
  voteOnFact,
};

type Bound<Operation> = Operation extends (context: Context, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

export type Operations = { [Name in keyof typeof operations]: Bound<(typeof operations)[Name]> };

export function bindOperations(context: Context): Operations {
  const entries = Object.entries(operations as Record<string, (context: Context, ...rest: never[]) => unknown>);
  return Object.fromEntries(entries.map(([name, operation]) => [name, operation.bind(null, context)])) as Operations;
}
