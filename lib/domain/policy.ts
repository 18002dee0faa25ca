export interface Decision {
  allowed: boolean;
  blockedBy: "enterprise" | "organization" | "repository" | "user" | "surface" | null;
}

export interface PolicyStatus {
  facts: Decision;
  preferences: Decision;
}

const surfacesWithoutPreferences = new Set(["code-review", "autofix"]);

/** The default policy: facts are on everywhere, and organizations keep their members' preferences off. */
export function decideDefaultPolicy(asker: { inOrganization: boolean; surface: string | null }): PolicyStatus {
  const surfaceBlocks = surfacesWithoutPreferences.has(asker.surface ?? "");
  const blockedBy = asker.inOrganization ? "organization" : surfaceBlocks ? "surface" : null;
  return { facts: { allowed: true, blockedBy: null }, preferences: { allowed: blockedBy === null, blockedBy } };
}
