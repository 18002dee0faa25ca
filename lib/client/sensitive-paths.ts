import { IbidError } from "../base/errors.ts";
import type { Candidates } from "../domain/recall.ts";
import type { Api } from "./api.ts";
import { keepGlobs } from "./edits/sensitive-globs.ts";

/** The server names an organization's globs with every recall, so the smallest one asks for them. */
export async function askSensitivePaths(
  api: Api,
  repository: string,
): Promise<Pick<Candidates, "sensitivePaths" | "status">> {
  const answer = await api.call<Candidates>("POST", "/recall/candidates", { repository, limit: 1 });
  if (answer.status.facts.allowed) keepGlobs(repository, answer.sensitivePaths);
  return answer;
}

/** The globs as they are now, for whatever would send code. Where they cannot be had this throws, and none is sent. */
export async function requireSensitivePaths(api: Api, repository: string): Promise<string[]> {
  const { sensitivePaths, status } = await askSensitivePaths(api, repository);
  const { allowed, blockedBy, detail = `Facts are turned off for ${repository}.` } = status.facts;
  if (!allowed) throw new IbidError("policy_blocked", detail, { blockedBy: blockedBy ?? undefined });
  return sensitivePaths;
}

/** The server takes an absolute path for whichever of its endings the repository has, and skips words before a path. */
export function spellingsOf(written: string): string[] {
  const path = written.replaceAll("\\", "/");
  const separator = /^(?:[A-Za-z]:|~)?\//.test(path) ? "/" : " ";
  return path.split(separator).map((_, index, parts) => parts.slice(index).join(separator));
}
