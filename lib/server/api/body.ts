import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { IbidError } from "../../base/errors.ts";
import { formatBytes, tooLarge } from "../../domain/limits.ts";

/** Rejects as soon as the body exceeds the limit, and buffers nothing beyond it. */
export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(tooLarge("The request's body", formatBytes(maxBytes), "Send less at once."));
    if (Number(request.headers["content-length"]) > maxBytes) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else if (size - chunk.length <= maxBytes) {
        // The rest may take long to arrive, and what came so far need not be kept until then.
        chunks.length = 0;
        refuse();
      }
    });
    request.on("end", () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    const cutShort = () => reject(new IbidError("invalid_request", "The request's body was cut short. Send it again."));
    if (request.destroyed) cutShort();
    request.on("error", cutShort);
  });
}

/** Parsing and validation block the event loop, and cost far more per field than per character. */
const MAX_FIELDS = 10_000;

/** Parses a request's body. An empty one counts as an empty object. */
export function parseJson(body: Buffer): unknown {
  if (body.length > MAX_FIELDS && countFields(body.toString("latin1")) > MAX_FIELDS)
    throw tooLarge("The request's body", "10,000 fields, objects and lists", "Send less at once.");
  return parseAnyJson(body);
}

function countFields(json: string): number {
  let count = 0;
  let isInString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === ":" || character === "{" || character === "[")) count++;
  }
  return count;
}

/** Parses with no limit on fields. The parser's own message would quote the body, so only its position is kept. */
export function parseAnyJson(body: Buffer): unknown {
  if (!isUtf8(body)) throw new IbidError("invalid_request", "The body is not UTF-8. Send JSON in UTF-8.");
  try {
    return JSON.parse(body.toString().trim() || "{}");
  } catch (error) {
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
    throw new IbidError("invalid_request", `The body is not valid JSON${position}. Send one JSON object.`);
  }
}
