import { isUtf8 } from "node:buffer";
import { decode, encodingNamed } from "../text/decode.ts";
import { detectEncoding } from "../text/decode-detect.ts";
import { malformed } from "./record.ts";

const FIX = "Save the file as UTF-8, or name its encoding: --encoding NAME, or the Encoding field.";

/** A file's text, without byte order marks and with `\n` for every line end. `label` overrides the detection. */
export function decodeFile(bytes: Buffer, label?: string): { text: string; encoding: string } {
  const encoding = label ? namedEncoding(label) : detectedEncoding(bytes);
  const decoded = withUnixLineEnds(decode(bytes, encoding));
  if (decoded.includes("\0")) {
    throw malformed(
      `Line ${lineAt(decoded, decoded.indexOf("\0"))} is not ${encoding} text. Save a workbook as CSV, and unpack an archive. ${FIX}`,
    );
  }
  // U+FFFD marks invalid bytes, unless a Unicode file holds that character itself.
  const isValid = encoding === "utf-8" ? isUtf8(bytes) : encoding.startsWith("utf-16") || !decoded.includes("\uFFFD");
  if (!isValid) throw malformed(`Line ${lineAt(decoded, decoded.indexOf("\uFFFD"))} is not valid ${encoding}. ${FIX}`);
  // Concatenated files have a mark at the start of each part, and DOS tools end a file with Ctrl-Z.
  const text = decoded.replace(/^\uFEFF+/gm, "");
  return { text: text.endsWith("\x1A") ? text.slice(0, -1) : text, encoding };
}

/** In chunks, since one replacement of millions of line ends takes gigabytes. No chunk ends inside a CRLF. */
function withUnixLineEnds(text: string): string {
  if (!text.includes("\r")) return text;
  return text.replace(/.{1,65536}\r{0,2}\n?/gs, (chunk) => chunk.split(/\r{1,2}\n|\r/).join("\n"));
}

function lineAt(content: string, offset: number): number {
  let line = 1;
  for (let at = content.indexOf("\n"); at !== -1 && at < offset; at = content.indexOf("\n", at + 1)) line++;
  return line;
}

function namedEncoding(label: string): string {
  const encoding = encodingNamed(label);
  if (!encoding) throw malformed("The encoding is unknown. Use a name such as utf-8, utf-16le or windows-1250.");
  return encoding;
}

function detectedEncoding(bytes: Buffer): string {
  const encoding = detectEncoding(bytes);
  if (encoding) return encoding;
  const text = bytes.toString();
  throw malformed(
    `Line ${lineAt(text, text.indexOf("\uFFFD"))} is not UTF-8, and reads differently in windows-1252 (Western European), windows-1250 (Central European) and other encodings. ${FIX}`,
  );
}
