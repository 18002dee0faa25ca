import type { Input } from "./route.ts";

// Routes that exist for several scopes are declared over these. `title` goes into the operation id.

export const userScope = { title: "User", path: "/user", keyOf: () => ({ type: "user" }) as const };

export const repositoryScope = {
  title: "Repository",
  path: "/repos/{owner}/{repo}",
  keyOf: ({ repository }: Input) => ({ type: "repository", name: repository }) as const,
};

export const entityScopes = [
  { title: "Organization", path: "/orgs/{org}", keyOf: ({ name }: Input) => ({ type: "organization", name }) as const },
  {
    title: "Enterprise",
    path: "/enterprises/{slug}",
    keyOf: ({ name }: Input) => ({ type: "enterprise", name }) as const,
  },
];

export const allScopes = [userScope, repositoryScope, ...entityScopes];
