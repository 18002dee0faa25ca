/** A person's standing in a repository. A stranger to a public repository has `none`. */
export type Role = "none" | "read" | "write" | "admin";

/** Who is asking, and how far the token that they used goes. */
export interface Actor {
  userId: bigint;
  login: string;
  readOnly: boolean;
  surface: string | null;
  /** When that token ends; a token that it creates ends no later. */
  expiresAt: Date | null;
}

export function personActor(userId: bigint, login: string): Actor {
  return { userId, login, readOnly: false, surface: null, expiresAt: null };
}

export function voterOf(actor: Actor): string {
  return `user:${actor.userId}`;
}

const roleOrder: Role[] = ["none", "read", "write", "admin"];

export const abilities = {
  recall: { role: "read", writes: false, description: "recall facts" },
  browse: { role: "write", writes: false, description: "list or open facts" },
  change: { role: "write", writes: true, description: "store, vote on, edit or delete facts" },
  deleteAll: { role: "admin", writes: true, description: "delete all facts" },
} as const satisfies Record<string, { role: Role; writes: boolean; description: string }>;

export type Ability = keyof typeof abilities;

export function roleAllows(role: Role, ability: Ability): boolean {
  return roleOrder.indexOf(role) >= roleOrder.indexOf(abilities[ability].role);
}
