import type { EntityKey } from "../../operations/accounts/open-entity.ts";
import type { Input } from "./route.ts";

// Routes that exist for several scopes are declared over these. `title` goes into the operation id.

export const userScope = { title: "User", path: "/user", keyOf: () => ({ type: "user" }) as const };

export const repositoryScope = {
  title: "Repository",
  path: "/repos/{owner}/{repo}",
  keyOf: ({ repository }: Input) => ({ type: "repository", name: repository }) as const,
} as const;

const entityKey = (type: EntityKey["type"]) => (input: Input) => ({ type, name: input.name });

export const entityScopes = [
  { title: "Organization", path: "/orgs/{org}", keyOf: entityKey("organization") },
  { title: "Enterprise", path: "/enterprises/{slug}", keyOf: entityKey("enterprise") },
] as const;

export const allScopes = [userScope, repositoryScope, ...entityScopes];
