import { IbidError } from "../../base/errors.ts";
import { type ParsedCitation, parseCitations } from "../../citations/parse.ts";
import { resolveCitation } from "../../citations/resolve.ts";
import { voterOf } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { checkCitationCount } from "../../domain/limits.ts";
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

/** Turns a request's citations into anchored ones. In an edit, `known` are those that it may keep. */
export async function anchorRequestCitations(
  context: Context,
  access: Access,
  input: CitationsInput | undefined,
  at: AnchorPoint & { known?: Citation[] },
): Promise<Citation[]> {
  const wanted = [input ?? []]
    .flat()
    .flatMap((entry): (ParsedCitation | number)[] =>
      typeof entry === "object" && entry.type === "kept"
        ? [entry.position]
        : parseCitations(entry, githubUrlOf(context, access.repository)),
    );
  checkCitationCount(wanted.length);
  if (wanted.length === 0) {
    throw new IbidError("citation_required", 'Give at least one citation: code, as in "src/a.ts:10-14", or a quote.');
  }
  const citations = await Promise.all(
    wanted.map(async (entry) => {
      const citation = typeof entry === "number" ? at.known?.[entry] : await anchorCitation(context, access, entry, at);
      if (!citation) throw new IbidError("invalid_request", `There is no citation to keep at position ${entry}.`);
      return citation;
    }),
  );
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
  const { sensitivePaths } = access.repository.account;
  const citation = await resolveCitation(
    { reader: readerOf(context, access.repository), sensitivePaths, ...at, ...place },
    parsed,
  );
  const isUnpushed = citation.type === "file" && citation.anchors[0]?.commit === null;
  return isUnpushed ? { ...citation, snippetAuthorId: voterOf(access.actor) } : citation;
}
