import { HTTP_FILE, TIMEOUT_FACT } from "./stack.ts";

export const FIVE = TIMEOUT_FACT.fact;
export const THIRTY = "The API timeout is 30 seconds";
export const http = (line) => ({ "src/http.ts": HTTP_FILE.replace("export const API_TIMEOUT = 5;", line) });
export const TYPED = http("export const API_TIMEOUT: number = 5;");
export const RAISED = http("export const API_TIMEOUT = 30;");
export const IN_SETTINGS = { ...http(""), "settings.yml": "network:\n  api_timeout: 5\n" };

export function recheckHelpers(stack) {
  const due = async (repo, ref = "main") =>
    (await stack.api("writer").get(`/repos/${repo}/rechecks?ref=${ref}`)).body.items;
  const answer = (id, request, login = "writer") => stack.api(login).post(`/memories/${id}/recheck`, request);
  const recalled = async (repo, ref?) =>
    (await stack.recall(repo, { ref })).facts.map(({ fact, verification }) => `${verification}: ${fact}`);
  const activity = async (repo) =>
    (await stack.api("writer").get(`/repos/${repo}/activity`)).body.items.map(({ why }) => why);

  async function push(repo, files, options?) {
    const commit = await stack.push(repo, files, options);
    await stack.settled();
    return commit;
  }

  async function withFact(request = TIMEOUT_FACT, files?) {
    const repo = await stack.repository(files);
    const { id } = await stack.store(repo, request);
    await push(repo, { "NEWS.md": "1.0\n" }, { branch: "release", from: "main" });
    return { repo, id };
  }

  return { due, answer, recalled, activity, push, withFact };
}
