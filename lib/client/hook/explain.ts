import { changedFiles } from "../changed-files.ts";
import { type Place, sourcesOf } from "../place.ts";
import { mainRequest, nearbyRequest, type RecallArguments } from "../recall-plan.ts";

/** Every request that a recall may make, word for word. It makes none. */
export async function explainRecall(url: string, place: Place, request: RecallArguments): Promise<string> {
  const changed = place.workspace && (await changedFiles(place.workspace.root));
  const sources = sourcesOf(place);
  const steps = [...sources, undefined].map((repository, index) => {
    const requests = [
      mainRequest(place, request, repository),
      repository && nearbyRequest(request, repository, changed),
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
  return [...steps, "No file's content is sent: facts are verified on this machine. Nothing was sent now."].join(
    "\n\n",
  );
}
