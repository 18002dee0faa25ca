import { guardText } from "../domain/guard/guard.ts";
import { ROOT, scopeOf } from "../domain/notes/path.ts";
import { noteCommand, pathOf } from "../domain/notes/requests.ts";
import { parseRequest } from "../domain/parse-request.ts";
import type { Api } from "./api.ts";
import { type Place, readFirstKnown, sourcesOf } from "./place.ts";

/** Runs a command of the `memory` tool. The repository defaults to the working tree's. */
export async function runNoteCommand(api: Api, place: Place, args: Record<string, unknown>): Promise<{ text: string }> {
  const request = parseRequest(noteCommand, args);
  // Run the guard locally, so that a secret is never sent.
  for (const [field, value] of Object.entries(request)) {
    if (typeof value === "string" && field !== "old_str") guardText(`argument ${field}`, value);
  }
  const path = pathOf(request);
  const needsRepository = scopeOf(path) === "repository" || path === ROOT;
  const repository = request.repository ?? (needsRepository ? await knownRepository(api, place) : undefined);
  return api.call("POST", "/user/notes", { ...request, repository });
}

/** The repository that recall would use. The command's error cannot tell, since a missing note is also `not_found`. */
async function knownRepository(api: Api, place: Place): Promise<string | undefined> {
  const [own, upstream] = sourcesOf(place);
  if (!own || !upstream) return own;
  return readFirstKnown([own, upstream], async (repository) => {
    if (repository === own) await api.call("GET", `/status?${new URLSearchParams({ repository })}`);
    return repository;
  });
}
