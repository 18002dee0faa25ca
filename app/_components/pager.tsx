import { type Query, withQuery } from "../_lib/links.ts";
import { Link } from "./link.tsx";

interface PagerProps {
  label: string;
  path: string;
  query: Query;
  nextCursor: string | null;
  /** The parameter that holds the cursor, for a page with several lists. */
  parameter?: string;
  anchor?: string;
  names?: { first: string; next: string };
}

export function Pager({ label, path, query, nextCursor, parameter = "cursor", anchor = "", names }: PagerProps) {
  if (!query[parameter] && !nextCursor) return null;
  const hrefOf = (cursor?: string) => withQuery(path, { ...query, [parameter]: cursor }) + anchor;
  return (
    <nav aria-label={label} className="flex justify-center gap-2">
      {query[parameter] && (
        <Link className="button" href={hrefOf()}>
          {names?.first ?? "First page"}
        </Link>
      )}
      {nextCursor && (
        <Link className="button" href={hrefOf(nextCursor)}>
          {names?.next ?? "Next page"}
        </Link>
      )}
    </nav>
  );
}
