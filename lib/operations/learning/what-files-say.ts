import { inTurn } from "../../base/work.ts";
import { findSecrets } from "../../domain/guard/secrets.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { limits } from "../../domain/limits.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { caselessKey } from "../../domain/statement.ts";
import type { FileFact } from "../../learning/file-fact.ts";
import { readFileFacts } from "../../learning/read-file-facts.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { guardedRequest, keyOf } from "./learned-fact.ts";

export interface Said extends Pick<FileFact, "kind" | "places"> {
  request: StoreRequest;
  key: string;
  /** The key of its own words, without trail and globs. */
  wordsKey: string;
  priority: number;
}

/** Puts a rule below every stored fact, even one that was last upvoted years ago. */
const RULE_PRIORITY = 2 ** -64;
const MAX_LEFT_OUT = 100;

/** The facts of the repository's files that pass the guard, by their keys. */
export async function whatFilesSay(context: Context, repository: Repository, head: string) {
  const isSensitive = (path: string) => isSensitiveFile(path, repository.account.sensitivePaths, "file");
  const { facts, imported, leftOut } = await readFileFacts(readerOf(context, repository), head, isSensitive);
  const said = new Map<string, Said>();
  for (const [index, { kind, text, subject, reason, paths, places }] of facts.entries()) {
    const { path, range, written } = places[0] as FileFact["places"][number];
    // A pointer holds none of its block's sentences, but all of its words.
    const isSafe = !reason || (await inTurn(() => findSecrets(written?.rule.text ?? "").length === 0));
    const request = await guardedRequest(kind, { fact: text, subject, reason: isSafe ? reason : undefined, paths });
    if (!request) {
      leftOut.push({ path, line: range.start, why: "The guard refuses it, as it would a secret or work in progress." });
      continue;
    }
    const caseless = caselessKey(request.fact, request.paths ?? []);
    const first = said.get(caseless);
    if (first && keyOf(first.request) === keyOf(request)) continue;
    // Two rules may differ only in the case of a flag or a name.
    const key = first ? `${caseless} ${keyOf(request)}` : caseless;
    const priority = (1 - index / (2 * facts.length)) * (written ? RULE_PRIORITY : 1);
    const wordsKey = caselessKey(written?.rule.text ?? request.fact, []);
    said.set(key, { kind, places: places.slice(0, limits.citations), request, key, wordsKey, priority });
  }
  return { said, report: { imported, leftOut: leftOut.slice(0, MAX_LEFT_OUT) } };
}
