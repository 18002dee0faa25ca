import { intentNames, intentsOf } from "../../domain/intent.ts";
import { changedFiles } from "../changed-files.ts";
import { readCachedGlobs } from "../edits/glob-cache.ts";
import { nearbyRequest } from "../edits/nearby.ts";
import { type Place, sourcesOf } from "../place.ts";
import { mainRequest, type RecallArguments } from "../recall-plan.ts";

const CLOSING = [
  "Of your files, only those paths and words would be sent: facts are verified on this machine.",
  "Files under the organization's sensitive paths are left out. The first answer names those; this shows the last known.",
  "The ids of the memories that the agent is given are then sent to /recall/deliveries, to be counted.",
  "After a tool call, a hook sends the file's path, or a failed command with the end of its output, masked. Nothing was sent now.",
].join("\n");

/** Shows the exact requests that a recall may make, without sending any. */
export async function explainRecall(url: string, place: Place, request: RecallArguments): Promise<string> {
  const { workspace } = place;
  const changed = workspace && (await changedFiles(workspace.root));
  const sources = sourcesOf(place);
  const steps = [...sources, undefined].map(async (repository, index) => {
    const requests = [
      mainRequest(place, request, repository),
      workspace &&
        repository &&
        (await nearbyRequest(workspace, changed, request, { repository, globs: readCachedGlobs(repository) })),
    ];
    return [
      index === 0
        ? "This would be sent, with your token:"
        : `Then, only if the server does not know ${sources[index - 1]}:`,
      ...requests.flatMap((sent) =>
        sent ? [`  POST ${url}/api/v1${sent.route}`, `  ${JSON.stringify(sent.body)}`] : [],
      ),
    ].join("\n");
  });
  return [`Intent: ${describeIntent(request.query)}`, ...(await Promise.all(steps)), CLOSING].join("\n\n");
}

function describeIntent(task: string | undefined): string {
  if (!task) return "none, as there is no task. Give one with --task.";
  const names = intentsOf(task).map((intent) => intentNames[intent]);
  return names.join(", ") || "none that Ibid recognizes";
}
