import type { Kind } from "@/lib/domain/policy.ts";
import type { EntityKey } from "@/lib/operations/accounts/open-entity.ts";
import type { TokenHolder } from "@/lib/operations/admin/tokens.ts";
import type { ScopeKey } from "@/lib/operations/repositories/open-scope.ts";

// A server action's arguments come from the browser and are untrusted. These coerce them to the types that a route
// would pass.

/** For an argument that the operation validates itself. */
export const asInput = (input: unknown) => input;

function asEntity(key: EntityKey): EntityKey {
  return { type: key?.type === "enterprise" ? "enterprise" : "organization", name: String(key?.name) };
}

export function asTokenHolder(key: TokenHolder): TokenHolder {
  return key?.type === "repository" ? { type: "repository", name: String(key.name) } : { type: "user" };
}

export function asScope(key: ScopeKey): ScopeKey {
  return key?.type === "user" || key?.type === "repository" ? asTokenHolder(key) : asEntity(key);
}

export function asKind(kind: Kind): Kind {
  if (kind === "facts" || kind === "preferences") return kind;
  throw new Error("The kind must be facts or preferences.");
}
