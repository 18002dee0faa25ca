import Link from "next/link";
import { type Query, withQuery } from "../_lib/links.ts";

export function Pager({ path, query, nextCursor }: { path: string; query: Query; nextCursor: string | null }) {
  if (!query.cursor && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2">
      {query.cursor && (
        <Link className="button" href={withQuery(path, { ...query, cursor: undefined })}>
          First page
        </Link>
      )}
      {nextCursor && (
        <Link className="button" href={withQuery(path, { ...query, cursor: nextCursor })}>
          Next page
        </Link>
      )}
    </nav>
  );
}
