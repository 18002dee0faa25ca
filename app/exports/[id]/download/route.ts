import { download } from "@/app/_lib/download.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";

export const dynamic = "force-dynamic";

export async function GET(_request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const { id } = await params;
  const { actor } = await requireViewer(`/exports/${encodeURIComponent(id)}/download`);
  return download(operations().downloadExport(actor, id));
}
