import { download } from "@/app/_lib/download.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";

export const dynamic = "force-dynamic";

export async function GET(): Promise<Response> {
  const { actor } = await requireViewer("/settings/notes/export");
  return download(operations().exportNotes(actor));
}
