import { isUtf8 } from "node:buffer";
import type { Work } from "../base/work.ts";
import { malformed } from "./record.ts";

const CHUNK_BYTES = 256 * 1024;
const SAMPLE_BYTES = 4096;
const SAVE_AS_UTF8 = "Save the file as UTF-8.";

/** Windows-1252 from 0x80 to 0x9F. Some releases of Node 20 decode it as Latin-1, so TextDecoder cannot be used. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

/** The file's text without byte order marks, and with `\n` for every line end. */
export function* decodeFile(bytes: Buffer): Work<string> {
  const encoding = encodingOf(bytes);
  if (encoding === "windows-1252") yield* refuseOtherEncodings(bytes);
  const decoder = encoding === "windows-1252" ? null : new TextDecoder(encoding);
  const parts: string[] = [];
  let held = "";
  for (let from = 0; from < bytes.length; from += CHUNK_BYTES) {
    const chunk = bytes.subarray(from, from + CHUNK_BYTES);
    const stream = from + CHUNK_BYTES < bytes.length;
    const text = held + (decoder ? decoder.decode(chunk, { stream }) : fromWindows1252(chunk));
    // A CRLF may straddle two chunks.
    held = stream && text.endsWith("\r") ? "\r" : "";
    const whole = held ? text.slice(0, -1) : text;
    // Files that were joined have a mark at the start of each part.
    parts.push(whole.replace(/\r{1,2}\n|\r/g, "\n").replace(/^\uFEFF+/gm, ""));
    yield;
  }
  const text = parts.join("");
  if (text.includes("\0"))
    throw malformed(`Line ${yield* lineOf(text, text.indexOf("\0"))} is not text. ${SAVE_AS_UTF8}`);
  // DOS tools end a file with Ctrl-Z.
  return text.endsWith("\x1A") ? text.slice(0, -1) : text;
}

function encodingOf(bytes: Buffer): "utf-8" | "utf-16le" | "utf-16be" | "windows-1252" {
  const start = bytes.toString("hex", 0, 4);
  if (/^(?:504b0304|d0cf11e0|1f8b)/.test(start)) {
    throw malformed("The file is a workbook or an archive. Save the sheet as CSV, or unpack the archive.");
  }
  if (start === "fffe0000" || start === "0000feff") throw malformed(`The file is in UTF-32. ${SAVE_AS_UTF8}`);
  if (start.startsWith("fffe")) return "utf-16le";
  if (start.startsWith("feff")) return "utf-16be";
  // Without a mark, UTF-16 shows by the zero half of each ASCII character.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zerosAt = (parity: number) => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const even = zerosAt(0);
  const odd = zerosAt(1);
  if (Math.abs(even - odd) > sample.length / 32) return odd > even ? "utf-16le" : "utf-16be";
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}

function fromWindows1252(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\x80-\x9F]/g, (code) => WINDOWS_1252.charAt(code.charCodeAt(0) - 0x80));
}

/** Any bytes pass for Windows-1252, so the signs of damaged UTF-8 and of other scripts are looked for first. */
function* refuseOtherEncodings(bytes: Buffer): Work<void> {
  let firstInvalid = 0;
  let hasUtf8 = false;
  let hasOtherScript = false;
  for (let [from, line] = [0, 1]; from < bytes.length; line++) {
    const end = bytes.indexOf(10, from) + 1 || bytes.length;
    const row = bytes.subarray(from, Math.min(end, from + CHUNK_BYTES));
    const text = row.toString("latin1");
    if (/[\x80-\xFF]/.test(text)) {
      const isValid = isUtf8(row);
      if (!isValid) firstInvalid ||= line;
      hasUtf8 ||= isValid || /\xE2\x80[\x80-\xBF]|\xC3[\xA0-\xBF]|^\xEF\xBB\xBF/.test(text);
      hasOtherScript ||= !isValid && /[\x81\x8D\x8F\x90\x9D]|[\x80-\x9F\xA1-\xFF]{5}/.test(text);
    }
    if (firstInvalid && hasUtf8) throw malformed(`Line ${firstInvalid} is not UTF-8, as the rest is. ${SAVE_AS_UTF8}`);
    if (hasOtherScript) throw malformed(`Line ${line} is in an encoding that cannot be told. ${SAVE_AS_UTF8}`);
    from = end;
    if (line % 100 === 0) yield;
  }
}

function* lineOf(text: string, offset: number): Work<number> {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) {
    if (++line % 10_000 === 0) yield;
  }
  return line;
}
