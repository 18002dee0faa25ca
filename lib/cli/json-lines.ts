import type { Readable } from "node:stream";
import { Unreachable } from "../client/api.ts";

/** Yields each chunk's terminated lines and returns the rest. readline would also split at U+2028 inside a JSON string. */
async function* endedLines(stream: Readable): AsyncGenerator<string[], string> {
  let rest = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield lines;
  }
  return rest;
}

/** The lines of piped input as they arrive, including an unterminated last line. */
export async function* splitLines(input: Readable): AsyncGenerator<string[]> {
  const last = yield* endedLines(input);
  yield [last];
}

/** Streams the complete lines of a response, each with its line feed. */
export async function* linesOf(response: Readable): AsyncGenerator<string> {
  try {
    for await (const lines of endedLines(response)) for (const line of lines) yield `${line}\n`;
  } catch (cause) {
    throw new Unreachable("Ibid's answer was cut short. Run the command again.", { cause });
  }
}

export async function* valuesOf<Value>(response: Readable): AsyncGenerator<Value> {
  for await (const line of linesOf(response)) yield JSON.parse(line);
}
