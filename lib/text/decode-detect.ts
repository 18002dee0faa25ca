import { isUtf8 } from "node:buffer";
import { detectAll } from "jschardet";
import { decode, markedEncodingOf } from "./decode.ts";

/** What Excel saves for Latin alphabets. Among all encodings, the detector's guess at a short text is often wrong. */
const candidates = ["utf-8", "windows-1252", "windows-1250", "windows-1254"];
/** How much more likely than any other reading the best one must be. */
const MIN_LEAD = 1.15;
/** Another alphabet gives long runs of accented letters, and Polish read as Windows-1252 has "³" or "£" inside words. */
const GARBLED = /[À-ſ]{5}|\p{L}\p{No}|[\p{No}£]\p{L}/u;

/** Undefined if it is in doubt: any bytes are valid in most code pages, so a wrong guess would garble them silently. */
export function detectEncoding(bytes: Buffer): string | undefined {
  const marked = markedEncodingOf(bytes);
  if (marked) return marked;
  // Unmarked UTF-16 is valid UTF-8 too. Its first character, if ASCII, has a zero byte.
  if (bytes[0] === 0) return "utf-16be";
  if (bytes[1] === 0) return "utf-16le";
  if (isUtf8(bytes) || bytes.includes(0)) return "utf-8";
  const sample = cellsBeyondAscii(bytes);
  const [best, ...others] = detectAll(sample, { detectEncodings: candidates, minimumThreshold: 0 });
  if (!best?.encoding) return undefined;
  const text = decode(sample, best.encoding);
  const rival = others.find(({ encoding }) => encoding && decode(sample, encoding) !== text);
  const isClear = best.confidence >= MIN_LEAD * (rival?.confidence ?? 0) && !GARBLED.test(text);
  if (!isClear) return undefined;
  return candidates.find((encoding) => decode(sample, encoding) === text);
}

const SAMPLE_BYTES = 65_536;

/** The other cells and lines read the same in every candidate, and would outweigh these. */
function cellsBeyondAscii(bytes: Buffer): Buffer {
  let sample = "";
  for (const [cell] of bytes.toString("latin1").matchAll(/[^\n\r\t",;]{1,500}/g)) {
    if (/\P{ASCII}/u.test(cell)) sample += ` ${cell} `;
    if (sample.length > SAMPLE_BYTES) break;
  }
  return Buffer.from(sample, "latin1");
}
