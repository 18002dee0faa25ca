import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCodeOf, IbidError } from "../base/errors.ts";
import { type Api, createApi } from "../client/api.ts";
import { readConnection } from "../client/settings.ts";
import { findWorkspace } from "../client/workspace.ts";
import { type ExportedMemory, markdownOf } from "../formats/write-markdown.ts";
import type { ExportView } from "../operations/transfer/export.ts";
import { linesOf, valuesOf } from "./json-lines.ts";

interface ExportOptions {
  repo?: string;
  me?: boolean;
  format: "jsonl" | "markdown";
}

const MAX_POLL_MS = 1000;

export async function exportMemories({ repo, me, format }: ExportOptions): Promise<void> {
  const repository = me ? null : (repo ?? (await findWorkspace(process.cwd()))?.repository);
  if (!me && !repository) {
    console.error("This folder is no clone of a repository on GitHub. Add --repo OWNER/NAME, or --me.");
    process.exitCode = 2;
    return;
  }
  const api = createApi(readConnection());
  const [path, kind] = me ? ["/user", "preferences"] : [`/repos/${repository}`, "facts"];
  const { id, done } = await whenReady(api, await api.call<ExportView>("POST", `${path}/exports`, { kind }));
  const response = await api.open("GET", `/exports/${id}/download`);
  const total = Number(response.headers["ibid-export-total"] ?? done);
  if (done === 0) console.error(`There are no ${kind} to export.`);
  else if (total < done) console.error(`Only ${total} of ${done} ${kind} are left: the rest were deleted meanwhile.`);
  const sayLeftOut = (count: number) => console.error(leftOutNotice(count, me));
  const output = format === "markdown" ? markdownOf(valuesOf<ExportedMemory>(response), sayLeftOut) : linesOf(response);
  await pipeline(output, process.stdout, { end: false }).catch((error) => {
    // EPIPE, as from `ibid export | head`, is not a failure.
    if (errorCodeOf(error) !== "EPIPE") throw error;
  });
}

function leftOutNotice(count: number, me?: boolean): string {
  const what = count === 1 ? "1 memory that rewords or contradicts" : `${count} memories that reword or contradict`;
  return `Left out ${what} another. Settle ${count === 1 ? "it" : "them"} ${me ? "in your personal settings" : "on the repository's page"}.`;
}

async function whenReady(api: Api, requested: ExportView): Promise<ExportView> {
  let job = requested;
  for (let delay = 25; job.state === "running"; delay = Math.min(2 * delay, MAX_POLL_MS)) {
    await sleep(delay);
    job = await api.call<ExportView>("GET", `/exports/${job.id}`);
  }
  if (job.state === "ready") return job;
  throw new IbidError("internal_error", "The export failed. Try again; the cause is in the server's log.");
}
