import { z } from "zod";
import { bulkDeleteRequest, ownedFactsRequest, ownedListRequest } from "../../domain/admin-requests.ts";
import { deletedCount, memoryView, pageOf } from "../../domain/responses.ts";
import { route } from "./route.ts";
import { entityScopes } from "./scopes.ts";

const kinds = [
  { kind: "facts", noun: "Facts", query: ownedFactsRequest },
  { kind: "preferences", noun: "Preferences", query: ownedListRequest },
] as const;

const deletedNotes = z.int().optional().describe("If notes went with the preferences.");

export const ownedMemoryRoutes = entityScopes.flatMap(({ title, path, keyOf }) =>
  kinds.flatMap(({ kind, noun, query }) => [
    route(`GET ${path}/${kind}`, `list${title}${noun}`, `List the ${kind} that it owns`, {
      query,
      response: pageOf(memoryView.extend({ repository: z.string().optional() })).meta({ id: "OwnedMemories" }),
      handle: (operations, input) => operations.listOwned(input.actor, keyOf(input), kind, input.query),
    }),
    route(`DELETE ${path}/${kind}`, `delete${title}${noun}`, `Delete the ${kind} that it owns, or one person's`, {
      query: bulkDeleteRequest,
      response: deletedCount.extend({ deletedNotes }).meta({ id: "DeletedOwned" }),
      // The raw query, so that an empty `user` is refused: an unset variable in a script must not delete everyone's.
      handle: (operations, input) => operations.deleteOwned(input.actor, keyOf(input), kind, input.call.req.query()),
    }),
  ]),
);
