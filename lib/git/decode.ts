import { isUtf8 } from "node:buffer";
import { type Entry, splitLines, type TextFile } from "../citations/reader.ts";

const kindByMode: Record<string, Entry["kind"]> = { "40000": "folder", "040000": "folder", "160000": "submodule" };

export function decodeTree(content: Buffer, idLength: number): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (let offset = 0; offset < content.length; ) {
    const space = content.indexOf(32, offset);
    const nameEnd = content.indexOf(0, space);
    const next = nameEnd + 1 + idLength / 2;
    entries.set(content.toString("utf8", space + 1, nameEnd), {
      kind: kindByMode[content.toString("latin1", offset, space)] ?? "file",
      id: content.toString("hex", nameEnd + 1, next),
    });
    offset = next;
  }
  return entries;
}

/** UTF-8, UTF-16 with a byte order mark, or else one character for each byte, which keeps lines and ASCII right. */
export function decodeText(content: Buffer): TextFile | "binary" {
  const mark = content.length >= 2 && content.length % 2 === 0 ? content.readUInt16BE() : 0;
  const text =
    mark === 0xfffe || mark === 0xfeff
      ? (mark === 0xfeff ? Buffer.from(content).swap16() : content).toString("utf16le").toWellFormed()
      : content.toString(isUtf8(content) ? "utf8" : "latin1");
  return text.includes("\0") ? "binary" : { lines: splitLines(text.replace(/^\uFEFF/, "")) };
}
