import { httpStatusByCode } from "@/lib/base/errors.ts";
import type { Download } from "@/lib/operations/download.ts";
import { attempt } from "./attempt.ts";

/** Link to it without the `download` attribute, with which a browser would hide a refusal. */
export async function download(operation: Promise<Download>): Promise<Response> {
  const { value, problem } = await attempt(operation);
  if (value) return new Response(value.body, { headers: value.headers });
  return new Response(`${problem.message}\n`, {
    status: httpStatusByCode[problem.code],
    headers: { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" },
  });
}
