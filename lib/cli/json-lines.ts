import type { IncomingMessage } from "node:http";
import { Unreachable } from "../client/api.ts";

/** An answer's lines as they come. Not by readline, which also ends a line at a separator inside a JSON string. */
export async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let rest = "";
  try {
    for await (const chunk of response.setEncoding("utf8")) {
      const lines = `${rest}${chunk}`.split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
  } catch (cause) {
    throw new Unreachable("Ibid's answer was cut short. Run the command again.", { cause });
  }
}

export async function* valuesOf<Value>(response: IncomingMessage): AsyncGenerator<Value> {
  for await (const line of linesOf(response)) yield JSON.parse(line);
}
