import { posix } from "node:path";
import { isIbidError } from "../../base/errors.ts";
import { inTurn } from "../../base/work.ts";
import { anchorAt, rekeyAnchor } from "../../citations/anchor.ts";
import { type ParsedCitation, parseCitations } from "../../citations/parse.ts";
import { voterOf } from "../../domain/access.ts";
import {
  type Anchor,
  type Citation,
  type CodeCitation,
  type Excerpt,
  formatPlace,
  type LineRange,
  type TextCitation,
} from "../../domain/citation.ts";
import { guardPath, guardText } from "../../domain/guard/guard.ts";
import { maskSecrets } from "../../domain/guard/secrets.ts";
import { checkCitationCount, limits } from "../../domain/limits.ts";
import type { ImportRecord } from "../../formats/record.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Context } from "../context.ts";
import { type AnchorPoint, anchorCitation } from "../facts/anchor-citations.ts";
import type { Access } from "../repositories/open-repository.ts";
import { githubUrlOf } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";

export interface Origin {
  /** The citation of a record that has none. */
  provenance: string;
  /** The record names another repository than its destination. */
  isMoved: boolean;
}

/** An export's anchors stand in for the citation at their position. All others are looked up on the default branch. */
export async function citationsToImport(
  context: Context,
  access: Access,
  commit: string | null,
  { request, carried }: ImportRecord,
  { provenance, isMoved }: Origin,
): Promise<{ citations: Citation[]; doubt?: string }> {
  const { repository } = access;
  const at = { fact: request.fact, commit, refName: repository.defaultBranch };
  const wanted = Array.from({ length: Math.max(request.citations.length, carried?.citations.length ?? 0) }).flatMap(
    (_, index): (Citation | ParsedCitation)[] => {
      const brought = carried?.citations[index];
      return brought ? [brought] : parseCitations(request.citations[index] ?? [], githubUrlOf(context, repository));
    },
  );
  checkCitationCount(wanted.length);
  if (wanted.length === 0) return { citations: [{ type: "text", text: provenance }], doubt: "It cites nothing." };

  const citations: Citation[] = [];
  let bringsAnchor = false;
  let missesCode = false;
  let wasRefuted = false;
  for (const citation of wanted) {
    if (citation.type === "text") {
      citations.push(citation);
      continue;
    }
    const isBrought = "anchors" in citation;
    const isForeign = isBrought && isMoved && !(await sharesHistory(readerOf(context, repository), citation));
    let found: Citation | null;
    if (!isBrought) found = await lookUp(context, access, citation, at);
    else if (isForeign) {
      const written = request.citations[carried?.citations.indexOf(citation) ?? 0];
      const path = typeof written === "object" && written.type === "file" ? written.path : undefined;
      found = await findSameCode(context, access, citation, path, at);
      wasRefuted ||= citation.unsupportedAt !== undefined;
    } else
      found = await adoptCitation(context, access, isMoved ? { ...citation, pullNumber: undefined } : citation, at);
    bringsAnchor ||= isBrought && !isForeign && found !== null;
    missesCode ||= found === null;
    citations.push(found ?? inWords(isBrought ? citation.anchors[0] : citation));
  }
  const distinct = [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()];
  if (wasRefuted) return { citations: distinct, doubt: "It no longer held in the repository that it comes from." };
  return { citations: distinct, doubt: bringsAnchor ? undefined : doubtAbout(distinct, missesCode) };
}

function lookUp(context: Context, access: Access, citation: ParsedCitation, at: AnchorPoint): Promise<Citation | null> {
  return anchorCitation(context, access, citation, at).catch((error) => {
    if (isIbidError(error, "citation_not_found")) return null;
    throw error;
  });
}

/** As a fork or a renamed repository does. Its own git can then vouch for the anchors. */
async function sharesHistory(reader: GitReader, { anchors }: CodeCitation): Promise<boolean> {
  for (const { commit } of anchors) if (!commit || !(await reader.has(commit))) return false;
  return true;
}

/**
 * Looks for the code that another repository's anchor holds, since the same line numbers may say something else here.
 * `latestPath` is where that code was when it was exported.
 */
async function findSameCode(
  context: Context,
  access: Access,
  { anchors, note }: CodeCitation,
  latestPath: string | undefined,
  at: AnchorPoint,
): Promise<Citation | null> {
  const { path: anchoredPath, range, excerpt } = anchors.at(-1) as Anchor;
  const code = range && excerpt && { range, snippet: excerpt.lines.join("\n"), context: excerpt };
  for (const path of new Set([latestPath ?? anchoredPath, anchoredPath])) {
    const found = await lookUp(context, access, { type: "file", path, note, ...code }, at);
    // A snippet that is not found comes back as unpushed code.
    if (found?.type === "file" && found.anchors[0]?.commit) return found;
  }
  return null;
}

function doubtAbout(citations: Citation[], missesCode: boolean): string | undefined {
  const anchors = citations.flatMap((citation) => (citation.type === "file" ? citation.anchors : []));
  if (anchors.length === 0) return missesCode ? "The code that it cites was not found." : undefined;
  const sharesTerm = anchors.some(({ codeTerms, proseTerms }) => codeTerms.length + proseTerms.length > 0);
  return sharesTerm ? undefined : "It shares no key term with the lines that it cites, which may have shifted.";
}

/**
 * Turns an unresolved citation into text for the approver. An absolute path is shortened, since it describes someone's
 * machine.
 */
function inWords(
  place: { path: string; range?: LineRange | null; symbol?: string; note?: string } | undefined,
): TextCitation {
  const written = (place?.path ?? "").replaceAll("\\", "/");
  const path = /^(?:[A-Za-z]:|~)?\//.test(written) ? posix.basename(written) : written;
  const cited = [formatPlace(path, place?.range?.start, place?.range?.end), place?.symbol, place?.note];
  const text = `Not found when imported: ${cited.filter(Boolean).join(" ")}`;
  return { type: "text", text: [...text].slice(0, limits.citationCharacters).join("") };
}

/** Imports a citation with its anchors. Null if the repository contradicts every anchor. */
async function adoptCitation(
  context: Context,
  { actor, repository }: Access,
  citation: CodeCitation,
  at: AnchorPoint,
): Promise<CodeCitation | null> {
  const anchors: Anchor[] = [];
  for (const claimed of citation.anchors) {
    guardPath(claimed.path, repository.account.sensitivePaths);
    for (const { name } of claimed.absent ?? []) guardText("citation", name);
    const anchor = await adoptAnchor(readerOf(context, repository), claimed, at);
    if (anchor) anchors.push(anchor);
  }
  if (anchors.length === 0) return null;
  const isUnpushed = anchors.some(({ commit }) => commit === null);
  return { ...citation, anchors, snippetAuthorId: isUnpushed ? voterOf(actor) : undefined };
}

/**
 * An anchor on an unchanged blob counts as intact without being read, so a forged excerpt would be verified. Where git
 * has the code, the anchor is therefore rebuilt from git.
 */
async function adoptAnchor(reader: GitReader, claimed: Anchor, { fact, commit: head }: AnchorPoint) {
  const { path, range, commit, objectId } = claimed;
  const landedAt: string[] = [];
  for (const id of claimed.landedAt) if (await couldBeCommit(reader, id)) landedAt.push(id);
  if (commit && !(await couldBeCommit(reader, commit))) return null;

  // After a squash or a force push the anchor's commit is gone, but another may hold the same file.
  for (const holder of commit ? [commit, ...landedAt, head] : []) {
    if (!holder || !(await reader.has(holder))) continue;
    const entry = await reader.entry(holder, path);
    if (entry && (entry.id === objectId || (holder === commit && objectId === null))) {
      const file = range && entry.kind === "file" ? await reader.text(entry.id) : "binary";
      if (range && (typeof file === "string" || range.end > file.lines.length)) return null;
      return { ...claimed, ...(await anchorAt(reader, fact, holder, { path, range, entry })), commit, landedAt };
    }
    if (holder === commit) return null;
  }

  const claimedExcerpt = claimed.excerpt;
  const excerpt = claimedExcerpt && (await inTurn(() => guardedExcerpt(claimedExcerpt)));
  // An id that cannot be tied to this path may be that of a sensitive file.
  const isUnknownObject = commit && objectId && !(await reader.has(objectId));
  return rekeyAnchor(reader, { ...claimed, objectId: isUnknownObject ? objectId : null, excerpt, landedAt }, fact);
}

async function couldBeCommit(reader: GitReader, id: string): Promise<boolean> {
  return !(await reader.has(id)) || (await reader.findCommit(id)) === id;
}

function guardedExcerpt({ before, lines, after }: Excerpt): Excerpt {
  const masked = maskSecrets([...before, ...lines, ...after]);
  guardText("cited code", masked.join("\n"));
  const from = before.length;
  const to = before.length + lines.length;
  return { before: masked.slice(0, from), lines: masked.slice(from, to), after: masked.slice(to) };
}
