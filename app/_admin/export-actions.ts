"use server";

import type { ScopeKey } from "@/lib/operations/entities/open-scope.ts";
import { asScope } from "../_lib/arguments.ts";
import { attempt } from "../_lib/attempt.ts";
import { operations } from "../_lib/runtime.ts";
import { requireViewer } from "../_lib/viewer.ts";

export async function listExportsAction(scope: ScopeKey, holding: unknown) {
  const { actor } = await requireViewer("/");
  return attempt(operations().listExports(actor, asScope(scope), holding));
}
