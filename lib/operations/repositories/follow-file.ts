import { anchorAt } from "../../citations/anchor.ts";
import type { CodeReader } from "../../citations/reader.ts";
import { type Found, isFound, trackAnchor } from "../../citations/track.ts";

/** Finds a file at another commit, earlier or later, following renames. */
export async function followFile(reader: CodeReader, path: string, from: string, to: string): Promise<Found | null> {
  const entry = await reader.entry(from, path);
  if (!entry) return null;
  const tracked = await trackAnchor(reader, await anchorAt(reader, "", from, { path, range: null, entry }), to);
  return isFound(tracked) ? tracked : null;
}
