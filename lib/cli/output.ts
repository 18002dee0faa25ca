/** What a terminal would obey, or that would reorder the text on it: all control characters but the line feed and the tab. */
const unprintable = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** The escapes are JSON's, so JSON stays valid and means the same. */
export function printable(text: string): string {
  return text.replace(unprintable, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** What every command on memories takes. */
export interface MemoryOptions {
  repo?: string;
  output?: "text" | "json";
}

export function printResult({ output }: MemoryOptions, result: unknown, lines: string[]): void {
  const text = output === "json" ? JSON.stringify(result) : lines.join("\n");
  // Whoever reads may stop early, as `head` does.
  process.stdout.once("error", () => process.exit());
  if (text) process.stdout.write(`${printable(text)}\n`);
}

/** For what is no result. It goes past the console, which a server turns into its log. */
export function printNotice(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
