import { headers } from "next/headers";
import { ADDRESS_HEADER } from "@/lib/base/runtime.ts";
import type { Query } from "./links.ts";

/** The address of the page that is being drawn, or that sent the action. */
export async function pageAddress(): Promise<{ path: string; query: Query }> {
  const { pathname, searchParams } = new URL((await headers()).get(ADDRESS_HEADER) ?? "/", "http://localhost");
  searchParams.delete("_rsc");
  return { path: pathname, query: Object.fromEntries(searchParams) };
}
