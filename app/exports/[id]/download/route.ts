import { attempt } from "@/app/_lib/attempt.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";
import { httpStatusByCode } from "@/lib/base/errors.ts";

export const dynamic = "force-dynamic";

export async function GET(_request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const { id } = await params;
  const { actor } = await requireViewer(`/exports/${encodeURIComponent(id)}/download`);
  const { value: download, problem } = await attempt(operations().downloadExport(actor, id));
  if (download) return new Response(download.body, { headers: download.headers });
  return new Response(`${problem.message}\n`, {
    status: httpStatusByCode[problem.code],
    headers: { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" },
  });
}
