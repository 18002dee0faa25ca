import { IbidError } from "../../base/errors.ts";
import { type ParsedCitation, parseCitations } from "../../citations/parse.ts";
import { resolveCitation } from "../../citations/resolve.ts";
import type { Citation } from "../../domain/citation.ts";
import type { CitationsInput } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import type { Access } from "../repositories/open-repository.ts";
import { githubUrlOf } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";

export interface AnchorPoint {
  fact: string;
  commit: string | null;
  refName: string;
}

/** Turns a request's citations into anchored ones. */
export async function anchorRequestCitations(
  context: Context,
  access: Access,
  input: CitationsInput | undefined,
  at: AnchorPoint,
): Promise<Citation[]> {
  const parsed = parseCitations(input ?? [], githubUrlOf(context, access.repository));
  if (parsed.length === 0) {
    throw new IbidError("citation_required", 'Give at least one citation: code, as in "src/a.ts:10-14", or a quote.');
  }
  const citations = await Promise.all(parsed.map((citation) => anchorCitation(context, access, citation, at)));
  return [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()];
}

export async function anchorCitation(
  context: Context,
  access: Access,
  parsed: ParsedCitation,
  at: AnchorPoint,
): Promise<Citation> {
  const linked = parsed.type === "file" ? parsed.commit : undefined;
  const place = linked ? { commit: await findCommit(context, access.repository, linked), refName: linked } : {};
  const citation = await resolveCitation({ reader: readerOf(context, access.repository), ...at, ...place }, parsed);
  const isUnpushed = citation.type === "file" && citation.anchors[0]?.commit === null;
  return isUnpushed ? { ...citation, snippetAuthorId: `${access.actor.userId}` } : citation;
}
