import { redirect } from "next/navigation";
import { trailBefore } from "@/lib/domain/cursor-trail.ts";
import { withQuery } from "./links.ts";
import { pageAddress } from "./page-address.ts";

/** Redirects to the page before, if the list that this address asks for has ended before its cursor. */
export async function leaveEmptiedPage(cursor: string, page: unknown): Promise<void> {
  const { items, nextCursor, mayBeEmpty } = Object(page);
  if (!Array.isArray(items) || items.length > 0 || nextCursor || mayBeEmpty) return;
  const { path, query } = await pageAddress();
  const parameter = Object.keys(query).find((name) => query[name] === cursor);
  if (!parameter) return;
  const anchor = parameter === "cursor" ? "" : `#${encodeURIComponent(parameter)}`;
  redirect(withQuery(path, { ...query, [parameter]: trailBefore(cursor) ?? undefined }) + anchor);
}
