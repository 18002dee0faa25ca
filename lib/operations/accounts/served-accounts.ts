import type { Context } from "../context.ts";

export function serves(context: Context, login: string): boolean {
  return context.allowedAccounts?.includes(login.toLowerCase()) ?? true;
}
