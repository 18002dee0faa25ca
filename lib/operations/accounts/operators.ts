import { IbidError } from "../../base/errors.ts";
import { type Actor, refuseReadOnly, requireAdminScope } from "../../domain/access.ts";
import type { Context } from "../context.ts";

export function isOperator(context: Context, { userId, login }: Pick<Actor, "userId" | "login">): boolean {
  return userId !== null && context.operators.includes(login.toLowerCase());
}

/** The one permission check for the server's settings. Anyone else gets `not_found`. */
export function requireOperator(context: Context, actor: Actor): void {
  if (!isOperator(context, actor)) {
    throw new IbidError(
      "not_found",
      "Not found. The server's settings are for its operators, named at set-up or in IBID_OPERATORS.",
    );
  }
  refuseReadOnly(actor, "see or change the server's settings");
  requireAdminScope(actor, "see or change the server's settings");
}
