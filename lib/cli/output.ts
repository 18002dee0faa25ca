/** Control characters other than line feed and tab, and bidirectional overrides: a terminal would interpret them. */
const unprintable = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Uses JSON escapes, so JSON output stays valid and equivalent. */
export function printable(text: string): string {
  return text.replace(unprintable, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The options shared by all memory commands. */
export interface MemoryOptions {
  repo?: string;
  output?: "text" | "json";
}

export function printResult({ output }: MemoryOptions, result: unknown, lines: string[]): void {
  const text = output === "json" ? JSON.stringify(result) : lines.join("\n");
  // Exit on EPIPE, as when piped to `head`.
  process.stdout.once("error", () => process.exit());
  if (text) process.stdout.write(`${printable(text)}\n`);
}

/** Writes to stderr directly, because the server redirects `console` to its log. */
export function printNotice(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
