import { limits } from "../domain/limits.ts";
import type { Page } from "../domain/memory.ts";
import type { Api } from "./api.ts";

/** Follows a list's cursor and yields one page at a time. */
export async function* pagesOf<Item>(
  api: Api,
  route: string,
  query: Record<string, string> = {},
): AsyncGenerator<Item[]> {
  const search = new URLSearchParams({ ...query, limit: `${limits.pageSize}` });
  for (;;) {
    const { items, nextCursor } = await api.call<Page<Item>>("GET", `${route}?${search}`);
    yield items;
    if (!nextCursor) return;
    search.set("cursor", nextCursor);
  }
}
