/** An error in one line of input. The other lines are still processed. */
export class BadLine extends Error {}

export function parseObject(line: string): Record<string, unknown> {
  try {
    const value = JSON.parse(line.trim());
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // Reported below, like JSON that is not an object.
  }
  throw new BadLine("this is not a JSON object. Write one object a line.");
}
