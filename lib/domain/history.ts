export const HISTORY_LIMITS = { rows: 100, characters: 30_000, seconds: 5 };

export interface QueryResult {
  columns: string[];
  rows: Record<string, string | number | null>[];
  /** Rows were left out, or a value was cut. */
  truncated: boolean;
}

/** A line of JSON for each row. */
export function describeRows({ rows, truncated }: QueryResult): string {
  const lines = rows.map((row) => JSON.stringify(row));
  if (truncated) lines.push("Cut at 100 rows or 30,000 characters. Narrow the query, or page it with OFFSET.");
  return lines.join("\n") || "No rows.";
}
