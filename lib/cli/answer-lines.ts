import { once } from "node:events";
import { orUndefined } from "../base/or-undefined.ts";
import { splitLines } from "./json-lines.ts";

/** One line of input cannot be answered. The other lines are still processed. */
export class NoAnswer extends Error {}

/** The line itself is invalid, which also fails the run. */
export class BadLine extends NoAnswer {}

export type Fields = Record<string, unknown>;

/** Enough to keep git busy while this process compares, and few enough to bound memory. */
const IN_FLIGHT = 512;

/** Answers each JSON object on stdin with one on stdout, in order. A line that has no answer gets `fallback`. */
export async function answerLines(answer: (fields: Fields) => object | Promise<object>, fallback: object) {
  async function answerLine(line: string, lineNumber: number): Promise<object> {
    let id: unknown = null;
    try {
      const fields = parseObject(line);
      id = fields.id ?? null;
      return { id, ...(await answer(fields)) };
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      console.error(`Line ${lineNumber}: ${error.message}`);
      if (error instanceof BadLine) process.exitCode = 1;
      return { id, ...fallback };
    }
  }

  // Exit on EPIPE, as when piped to `head`.
  process.stdout.on("error", () => process.exit());
  const written: Promise<void>[] = [];
  let lineNumber = 0;
  for await (const lines of splitLines(process.stdin)) {
    for (const line of lines) {
      lineNumber++;
      if (line.trim() === "") continue;
      written.push(writeAfter(written.at(-1), answerLine(line, lineNumber)));
      if (written.length >= IN_FLIGHT) await written.shift();
    }
  }
  await written.at(-1);
}

function parseObject(line: string): Fields {
  const value = orUndefined(() => JSON.parse(line.trim()));
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  throw new BadLine("this is not a JSON object. Write one object a line.");
}

async function writeAfter(previous: Promise<void> | undefined, answer: Promise<object>): Promise<void> {
  await previous;
  const line = `${JSON.stringify(await answer)}\n`;
  // Answers that are ready together go out in one write, which saves a system call for each.
  if (!process.stdout.writableCorked) {
    process.stdout.cork();
    process.nextTick(() => process.stdout.uncork());
  }
  if (!process.stdout.write(line)) await once(process.stdout, "drain");
}
