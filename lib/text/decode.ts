/** The Unicode encoding that a byte order mark declares. */
export function markedEncodingOf(bytes: Buffer): string | undefined {
  const start = bytes.toString("hex", 0, 3);
  if (start.startsWith("fffe")) return "utf-16le";
  if (start.startsWith("feff")) return "utf-16be";
  return start === "efbbbf" ? "utf-8" : undefined;
}

/** The standard name for a label such as `cp1250`, or undefined if the platform does not know it. */
export function encodingNamed(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** Drops a byte order mark. Invalid bytes become U+FFFD. */
export function decode(bytes: Buffer, encoding: string): string {
  const decoder = new TextDecoder(encoding);
  // Streaming takes several times the memory.
  if (decoder.encoding !== "windows-1252") return decoder.decode(bytes);
  // Unless it streams, Node 20 decodes Windows-1252 as Latin-1, which loses the curly quotes and the euro sign.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}
