import { realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { LRUCache } from "lru-cache";
import { IbidError, isIbidError, isRefusal } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import type { Api } from "../client/api.ts";
import { findPlace, pathInTree, readFirstKnown, sourcesOf } from "../client/place.ts";
import { askSensitivePaths, requireSensitivePaths, spellingsOf } from "../client/sensitive-paths.ts";
import { guardPath } from "../domain/guard/guard.ts";
import { isSensitiveFile } from "../domain/guard/sensitive-files.ts";
import { decodeFile } from "../formats/decode.ts";
import { readImportFile } from "../formats/read-file.ts";
import { type Flaw, type Format, type ImportRecord, isFlaw } from "../formats/record.ts";

// An import leaves the machine as a whole file, so what is sensitive is taken out of it first.

/** Returns a check that refuses the sensitive files of the work tree that holds this folder. */
export async function sourceFileGuard(api: Api, folder: string): Promise<(file: string) => void> {
  const place = await findPlace(folder);
  const sources = sourcesOf(place);
  const ask = async (repository: string) => (await askSensitivePaths(api, repository)).sensitivePaths;
  const unknownRepository = (error: unknown) => (isIbidError(error, "not_found") ? [] : Promise.reject(error));
  const globs = sources.length > 0 ? await readFirstKnown(sources, ask).catch(unknownRepository) : [];
  return (file) => {
    const path = pathInTree(place, file);
    if (!path || !isSensitiveFile(path, globs, "file")) return;
    throw new IbidError("sensitive_path", `${path} is a sensitive file, so nothing of it was sent.`);
  };
}

export async function guardSourceFile(api: Api, named: string): Promise<void> {
  // A pipe, as from `<(command)`, lies in no folder.
  if (!statSync(named).isFile()) return;
  const file = realpathSync(named);
  (await sourceFileGuard(api, dirname(file)))(file);
}

export interface Screened {
  /** Null if nothing is left to send. If records were taken out, the rest is in UTF-8. */
  file: Buffer | null;
  format?: Format;
  /** The records that stay on this machine. */
  withheld: Flaw[];
  /** The file cannot be imported as it is. */
  rejected: boolean;
}

/** As in the request: `into` is where all records go, and `repository` where those go that name none. */
interface Chosen {
  repository: string;
  into?: string;
}

/** Takes out the records that hold lines of a sensitive file. */
export async function screenRecords(api: Api, file: Buffer, chosen: Chosen, encoding?: string): Promise<Screened> {
  const { text } = decodeFile(file, encoding);
  // Reading 50 MB takes seconds, and only these fields hold code.
  if (!/"(?:snippet|excerpt)"/.test(text)) return { file, withheld: [], rejected: false };
  const { format, entries } = await readImportFile(file, encoding);
  // Nothing tells whose code a damaged record holds, and the server would refuse it for the same flaw.
  const withheld = entries.filter(isFlaw);
  if (withheld.some(({ code }) => code !== "too_large")) return { file: null, format, withheld, rejected: true };

  const globs = new LRUCache({ max: 1000, memoMethod: (name: string) => requireSensitivePaths(api, name) });
  for (const entry of entries) {
    if (isFlaw(entry)) continue;
    try {
      const destination = destinationOf(entry, chosen);
      for (const path of pathsWithCode(entry)) guardPath(path, destination ? await globs.memo(destination) : []);
    } catch (error) {
      if (!isRefusal(error) || error.code === "unauthenticated") throw error;
      withheld.push({ line: entry.line, code: error.code, detail: error.message });
    }
  }
  if (withheld.length === 0) return { file, withheld, rejected: false };
  if (withheld.length === entries.length) return { file: null, format, withheld, rejected: false };
  const rest = withoutLines(text, withheld, entries);
  return { file: rest, format, withheld, rejected: rest === null };
}

/** Empty for a preference. */
function destinationOf({ scope }: ImportRecord, { repository, into }: Chosen): string {
  if (scope?.type === "user") return "";
  return into ?? (scope?.owner ? `${scope.owner}/${scope.name}` : repository);
}

function pathsWithCode({ request, carried }: ImportRecord): string[] {
  const snippets = request.citations.flatMap((citation) =>
    typeof citation === "object" && citation.type === "file" && (citation.snippet || citation.context)
      ? spellingsOf(citation.path)
      : [],
  );
  const anchors = (carried?.citations ?? []).flatMap((citation) => (citation?.type === "file" ? citation.anchors : []));
  return [...snippets, ...anchors.map(({ path }) => path)];
}

/** The other lines keep their numbers. Null unless each of these records is one line of its own, as in JSON Lines. */
function withoutLines(text: string, withheld: Flaw[], entries: { line: number }[]): Buffer | null {
  const lines = text.split("\n");
  if (new Set(entries.map(({ line }) => line)).size < entries.length) return null;
  for (const { line } of withheld) {
    if (orUndefined(() => JSON.parse(lines[line - 1] ?? "")) === undefined) return null;
    lines[line - 1] = "";
  }
  return Buffer.from(lines.join("\n"));
}
