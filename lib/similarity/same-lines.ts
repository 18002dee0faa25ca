import type { Citation, Placement } from "../domain/citation.ts";
import { compareStatements, type Statement } from "./compare.ts";

export interface Evidence {
  citations: Citation[];
  placements?: (Placement | null)[];
}

/** Whether two facts take one place in a recall. */
export async function areOneRule<Item extends Statement>(
  a: Item,
  b: Item,
  _evidenceOf: (item: Item) => Promise<Evidence>,
): Promise<boolean> {
  return a === b || compareStatements(a, b) === "rewording";
}
