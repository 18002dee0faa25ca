// Cursors lead only forward, so on the pages a cursor is followed by those of the pages before it, as many as fit.
// A list reads only the first.

export const CURSOR_SEPARATOR = ".";

/** A browser sends its address in three headers, and Node takes 16 KB of them. */
export const CURSOR_CHARACTERS = 2500;

const FIRST_PAGE = "1";

export function trailTo(nextCursor: string, current: string | undefined): string {
  const trail = nextCursor + CURSOR_SEPARATOR + (current ?? FIRST_PAGE);
  return trail.length > CURSOR_CHARACTERS
    ? trail.slice(0, trail.lastIndexOf(CURSOR_SEPARATOR, CURSOR_CHARACTERS))
    : trail;
}

/** Undefined for the first page, and null if the trail does not say. */
export function trailBefore(trail: string): string | undefined | null {
  const rest = trail.split(CURSOR_SEPARATOR).slice(1).join(CURSOR_SEPARATOR);
  return rest === FIRST_PAGE ? undefined : rest || null;
}
