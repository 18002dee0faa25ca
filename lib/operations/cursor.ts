import { IbidError } from "../base/errors.ts";
import { CURSOR_SEPARATOR } from "../domain/cursor-trail.ts";
import type { Context } from "./context.ts";

/** Cursors are encrypted, since a position in a list by usefulness would reveal the votes. */
export function writeCursor(context: Context, list: string, position: unknown): string {
  return Buffer.from(context.keyring.seal(JSON.stringify([list, position]))).toString("base64url");
}

export function readCursor<Position>(context: Context, list: string, cursor: string | undefined): Position | undefined {
  if (!cursor) return undefined;
  const [own = ""] = cursor.split(CURSOR_SEPARATOR);
  try {
    const [writtenFor, position] = JSON.parse(context.keyring.open(Buffer.from(own, "base64url")));
    if (writtenFor === list) return position;
  } catch {
    // Refused below, like a cursor of another list.
  }
  throw new IbidError("invalid_request", '"cursor" is not one that this list gave. Start again without it.');
}
