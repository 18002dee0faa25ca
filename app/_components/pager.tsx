import { trailBefore, trailTo } from "@/lib/domain/cursor-trail.ts";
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
  const trail = query[parameter];
  if (!trail && !nextCursor) return null;
  const previous = trail ? trailBefore(trail) : null;
  const hrefOf = (cursor?: string) =>
    withQuery(path, { ...query, [parameter]: cursor }) + (section ? `#${section}` : "");
  return (
    // The key replaces the links with each page, so that `keepFocus` moves the focus to its start.
    <nav key={trail} aria-label={label} className="flex flex-wrap justify-center gap-2">
      {trail && (
        <Link className="button" href={hrefOf()}>
          {newestFirst ? "Newest" : "First page"}
        </Link>
      )}
      {previous !== null && (
        <Link className="button" href={hrefOf(previous)}>
          {newestFirst ? "Newer" : "Previous page"}
        </Link>
      )}
      {nextCursor && (
        <Link className="button" href={hrefOf(trailTo(nextCursor, trail))}>
          {newestFirst ? "Older" : "Next page"}
        </Link>
      )}
    </nav>
  );
}
