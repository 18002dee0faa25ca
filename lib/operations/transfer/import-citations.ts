import { posix } from "node:path";
import { isIbidError } from "../../base/errors.ts";
import { type ParsedCitation, parseCitations } from "../../citations/parse.ts";
import { type Citation, formatPlace, type LineRange, type TextCitation } from "../../domain/citation.ts";
import { checkCitationCount, limits } from "../../domain/limits.ts";
import type { ImportRecord } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import { anchorCitation } from "../facts/anchor-citations.ts";
import type { Access } from "../repositories/open-repository.ts";
import { githubUrlOf } from "../repositories/repository.ts";
import { resolveRef } from "../repositories/resolve-ref.ts";
import { adoptCitation } from "./adopt-anchors.ts";

/** An export's anchors stand in for the citation at their position. All others are looked up on the default branch. */
export async function citationsToImport(
  context: Context,
  access: Access,
  { request, carried }: ImportRecord,
  provenance: string,
): Promise<{ citations: Citation[]; doubt?: string }> {
  const { repository } = access;
  const at = { fact: request.fact, commit: await resolveRef(context, repository), refName: repository.defaultBranch };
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
  for (const citation of wanted) {
    if (citation.type === "text") {
      citations.push(citation);
      continue;
    }
    const isBrought = "anchors" in citation;
    const found = isBrought
      ? await adoptCitation(context, access, citation, at)
      : await anchorCitation(context, access, citation, at).catch((error) => {
          if (isIbidError(error, "citation_not_found")) return null;
          throw error;
        });
    bringsAnchor ||= isBrought && found !== null;
    missesCode ||= found === null;
    citations.push(found ?? inWords(isBrought ? citation.anchors[0] : citation));
  }
  const distinct = [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()];
  return { citations: distinct, doubt: bringsAnchor ? undefined : doubtAbout(distinct, missesCode) };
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
