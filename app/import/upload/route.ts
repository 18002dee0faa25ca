import { operations, runtime } from "@/app/_lib/runtime.ts";
import { currentViewer, requirePageViewer } from "@/app/_lib/viewer.ts";
import { httpStatusByCode, IbidError, isIbidError } from "@/lib/base/errors.ts";
import { importTooLarge, limits } from "@/lib/domain/limits.ts";

export const dynamic = "force-dynamic";

/** Not a server action, which could neither take 50 MB nor report progress. So it checks the Origin itself. */
export async function POST(request: Request): Promise<Response> {
  try {
    if (request.headers.get("origin") !== new URL(runtime().publicUrl).origin) {
      throw new IbidError(
        "forbidden",
        `Files are imported only from Ibid's own page, at ${runtime().publicUrl}/import.`,
      );
    }
    const viewer = await currentViewer();
    if (!viewer) throw new IbidError("unauthenticated", "You are signed out. Load the page again to sign in.");
    const actor = await requirePageViewer(viewer);
    const query = Object.fromEntries(new URL(request.url).searchParams);
    const { headers, body } = await operations().importFile(actor, query, await readFile(request));
    return new Response(body, { headers });
  } catch (error) {
    if (!isIbidError(error)) throw error;
    const status = httpStatusByCode[error.code];
    const headers = { "content-type": "application/problem+json", "cache-control": "no-store" };
    return Response.json({ status, code: error.code, detail: error.message }, { status, headers });
  }
}

async function readFile(request: Request): Promise<Buffer> {
  const refusal = importTooLarge();
  if (Number(request.headers.get("content-length")) > limits.importBytes) throw refusal;
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    size += read.value.length;
    if (size > limits.importBytes) throw refusal;
    chunks.push(read.value);
  }
  return Buffer.concat(chunks);
}
