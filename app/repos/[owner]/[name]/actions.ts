"use server";

import { attempt } from "@/app/_lib/attempt.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";

// An action's arguments come from the browser. The operations parse and authorize them like any request's.

export async function deleteFactsAction(repository: string, ids: string[]) {
  const { actor } = await requireViewer("/");
  return attempt(operations().deleteSelectedFacts(actor, String(repository), { ids }));
}

export async function confirmFactAction(id: string, ref: string | undefined) {
  const { actor } = await requireViewer("/");
  return attempt(operations().confirmMemory(actor, String(id), { ref }));
}

export async function editFactAction(id: string, changes: Record<string, unknown>) {
  const { actor } = await requireViewer("/");
  return attempt(operations().editMemory(actor, String(id), changes));
}
