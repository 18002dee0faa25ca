import { type Query, withQuery } from "../_lib/links.ts";
import { Link } from "./link.tsx";

interface PagerProps {
  label: string;
  path: string;
  query: Query;
  nextCursor: string | null | undefined;
  /** For a page with several lists: the id of this one's section, which is also the parameter that holds its cursor. */
  section?: string;
  newestFirst?: boolean;
}

export function Pager({ label, path, query, nextCursor, section, newestFirst }: PagerProps) {
  const parameter = section ?? "cursor";
  if (!query[parameter] && !nextCursor) return null;
  const hrefOf = (cursor?: string) =>
    withQuery(path, { ...query, [parameter]: cursor }) + (section ? `#${section}` : "");
  return (
    <nav aria-label={label} className="flex justify-center gap-2">
      {query[parameter] && (
        <Link className="button" href={hrefOf()}>
          {newestFirst ? "Newest" : "First page"}
        </Link>
      )}
      {nextCursor && (
        <Link className="button" href={hrefOf(nextCursor)}>
          {newestFirst ? "Older" : "Next page"}
        </Link>
      )}
    </nav>
  );
}
