import { mayBeId, type SearchWord, searchWords } from "../domain/search-words.ts";
import { Prisma } from "./generated/client.ts";

// Conditions on a row with the columns of Memory.

const { sql, join } = Prisma;

/** `test` can use each citation's `path` and `placement`. */
export function cites(test: Prisma.Sql): Prisma.Sql {
  return sql`EXISTS (SELECT FROM jsonb_array_elements(placements) placement, jsonb_extract_path_text(placement, 'path') path WHERE ${test})`;
}

/**
 * Each word must be in the text, subject, reason or a cited path, be a cited place, or begin the id. Stored lines are
 * the default branch's, so a search on another branch passes `anyLine`.
 */
export function matchesSearch(search: string | undefined, anyLine = false): Prisma.Sql[] {
  const inPath = (part: string) => sql`strpos(lower(path), lower(${part})) > 0`;
  const atPlace = ({ path, range }: NonNullable<SearchWord["place"]>) =>
    sql`${inPath(path)} AND (${anyLine}
      OR (placement #>> '{range,start}')::int <= ${range.end} AND (placement #>> '{range,end}')::int >= ${range.start})`;
  return searchWords(search).map(({ text, place }) => {
    const ways = [
      sql`strpos(lower(concat_ws(' ', text, subject, reason)), lower(${text})) > 0`,
      mayBeId(text) && sql`starts_with(id, lower(${text}))`,
      cites(place ? atPlace(place) : inPath(text)),
    ];
    return sql`(${join(ways.filter(Boolean), " OR ")})`;
  });
}
