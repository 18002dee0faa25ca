import { IbidError } from "../../base/errors.ts";
import { parseCitations } from "../../citations/parse.ts";
import { type Citation, formatPlace, type TextCitation } from "../../domain/citation.ts";
import { guardPath } from "../../domain/guard/guard.ts";
import { checkCitationCount } from "../../domain/limits.ts";
import type { CitationsInput, EditRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";

/** The person's words, and the repositories in which they said them. */
export interface Said {
  quotes: TextCitation[];
  origins: string[];
}

/** A preference cites words. A place in code is kept as words too, since it belongs to no repository. */
export function quotesOf(context: Context, input: CitationsInput | undefined, known: Citation[] = []): TextCitation[] {
  const quotes = [input ?? []].flat().flatMap((entry): TextCitation[] => {
    if (typeof entry === "object" && entry.type === "kept") {
      const kept = known[entry.position];
      if (kept?.type === "text") return [kept];
      throw new IbidError("invalid_request", `There is no citation to keep at position ${entry.position}.`);
    }
    return parseCitations(entry, context.publicUrl).map((cited) => {
      if (cited.type === "text") return cited;
      guardPath(cited.path);
      const place = formatPlace(cited.path, cited.range?.start, cited.range?.end);
      return { type: "text", text: cited.orText ?? [place, cited.symbol, cited.note].filter(Boolean).join(" ") };
    });
  });
  checkCitationCount(quotes.length);
  if (quotes.length > 0) return distinctQuotes(quotes);
  throw new IbidError("citation_required", 'Quote what the person said, as in: User input: "use tabs".');
}

export function distinctQuotes(citations: Citation[]): TextCitation[] {
  const quotes = citations.filter((citation) => citation.type === "text");
  return quotes.filter((quote, index) => quotes.findIndex(({ text }) => text === quote.text) === index);
}

/** The repositories that a request names or links to, in the form of a preference's `origins`. */
export async function originsOf(context: Context, request: EditRequest & { repository?: string }): Promise<string[]> {
  const links = JSON.stringify([request.source?.url, request.citations])
    .toLowerCase()
    .split(`${context.githubUrl.toLowerCase()}/`)
    .slice(1);
  const named = [request.repository?.toLowerCase(), ...links.map((rest) => /^[\w.-]+\/[\w.-]+/.exec(rest)?.[0])];
  const slugs = [...new Set(named.filter((slug) => slug !== undefined))];
  if (slugs.length === 0) return [];
  const known = await context.db.repository.findMany({ where: { slug: { in: slugs } }, select: { id: true } });
  return [...known.map(({ id }) => `${id}`), ...(known.length < slugs.length ? ["elsewhere"] : [])];
}
