import { IbidError } from "../base/errors.ts";
import { onceFor } from "../base/once-for.ts";
import type { Candidates } from "../domain/recall.ts";
import type { Api } from "./api.ts";
import { cacheGlobs } from "./edits/glob-cache.ts";

type Asked = Promise<Pick<Candidates, "sensitivePaths" | "status" | "commit">>;

const inFlight = onceFor((_: Api) => new Map<string, Asked>());

/** Callers that ask at the same time share one request. */
export function askSensitivePaths(api: Api, repository: string): Asked {
  const requests = inFlight(api);
  const request = requests.get(repository) ?? ask(api, repository).finally(() => requests.delete(repository));
  requests.set(repository, request);
  return request;
}

/** Every recall response lists the sensitive globs, so this makes one that finds nothing: for a file, with no path. */
async function ask(api: Api, repository: string): Asked {
  const request = { repository, moment: "file", limit: 1, uncounted: true };
  const answer = await api.call<Candidates>("POST", "/recall/candidates", request);
  if (answer.status.facts.allowed) cacheGlobs(repository, answer.sensitivePaths);
  return answer;
}

/** Fetches the current globs before code is sent. Throws if they are unavailable, so that nothing is sent. */
export async function requireSensitivePaths(api: Api, repository: string): Promise<string[]> {
  const { sensitivePaths, status } = await askSensitivePaths(api, repository);
  const { allowed, blockedBy, detail = `Facts are turned off for ${repository}.` } = status.facts;
  if (!allowed) throw new IbidError("policy_blocked", detail, { blockedBy: blockedBy ?? undefined });
  return sensitivePaths;
}

/** Every path that the server may read this as: it tries each suffix of an absolute path, and skips words before a path. */
export function spellingsOf(written: string): string[] {
  const path = written.replaceAll("\\", "/");
  const separator = /^(?:[A-Za-z]:|~)?\//.test(path) ? "/" : " ";
  return path.split(separator).map((_, index, parts) => parts.slice(index).join(separator));
}
