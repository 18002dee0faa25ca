"use server";

import { attempt } from "../_lib/attempt.ts";
import { operations } from "../_lib/runtime.ts";
import { requireViewer } from "../_lib/viewer.ts";

export async function createTokenAction(request: Record<string, unknown>) {
  const { actor } = await requireViewer("/settings");
  return attempt(operations().createToken(actor, { type: "user" }, request));
}

export async function revokeTokenAction(id: string) {
  const { actor } = await requireViewer("/settings");
  return attempt(operations().revokeToken(actor, { type: "user" }, String(id)));
}
