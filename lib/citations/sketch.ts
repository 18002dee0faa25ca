import type { Work } from "../base/work.ts";

/**
 * A Bloom filter of a file's pairs of neighbouring words. It tells in a few steps whether some code may be in the file,
 * however that code is wrapped or lightly edited, so that thousands of files can be searched without decoding them.
 */
export type Sketch = Int32Array;

const BYTES_PER_STEP = 256 * 1024;
/** Copies are whole lines and edits are compared by a line's beginning, so the rest of a long line would only mislead. */
const MAX_LINE_BYTES = 2000;
const LINE_FEED = 10;

const wordBytes = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > 127 || /\w/.test(String.fromCharCode(byte))),
);

const scratch = new Int32Array(MAX_LINE_BYTES);

/** Writes the hashes of the words to `words`, and returns how many. */
function scanWords(bytes: Uint8Array, from: number, to: number, words: Int32Array): number {
  const isWordByte = wordBytes;
  let word = 0;
  let wasWord = 0;
  let count = 0;
  // No branch on the byte: the processor would mispredict it at both ends of every word.
  for (let at = from; at < to; at++) {
    const byte = bytes[at] as number;
    const isWord = isWordByte[byte] as number;
    words[count] = word;
    count += wasWord & ~isWord;
    word = (Math.imul(word, 31) + byte) & (0 - isWord);
    wasWord = isWord;
  }
  words[count] = word;
  return count + wasWord;
}

/** Writes the pairs that end in the next few lines to `pairs`, and returns how many. */
function scanPairs(bytes: Uint8Array, scan: { at: number; previousWord: number }, pairs: Int32Array): number {
  const from = scan.at;
  const limit = Math.min(from + MAX_LINE_BYTES, bytes.length);
  const lineEnd = limit < bytes.length ? bytes.lastIndexOf(LINE_FEED, limit) : limit;
  const isCut = lineEnd < from;
  scan.at = isCut ? bytes.indexOf(LINE_FEED, limit) + 1 || bytes.length : lineEnd + 1;
  const words = scanWords(bytes, from, isCut ? limit : lineEnd, pairs);
  let { previousWord } = scan;
  let count = 0;
  for (let index = 0; index < words; index++) {
    const word = pairs[index] as number;
    if (previousWord !== 0) pairs[count++] = Math.imul(Math.imul(previousWord, 0x9e3779b1) ^ word, 0x85ebca6b);
    previousWord = word;
  }
  scan.previousWord = previousWord;
  return count;
}

// The pair's high bits pick one cell, and its low bits two of that cell's 32.
const cellOf = (pair: number, sketch: Sketch) => (pair >>> 10) & (sketch.length - 1);
const bitsOf = (pair: number) => (1 << pair) | (1 << (pair >>> 5));

function addPairs(sketch: Sketch, pairs: Int32Array, count: number): void {
  for (let index = 0; index < count; index++) {
    const pair = pairs[index] as number;
    const cell = cellOf(pair, sketch);
    sketch[cell] = (sketch[cell] as number) | bitsOf(pair);
  }
}

export function* sketchOf(bytes: Uint8Array): Work<Sketch> {
  const sketch = new Int32Array(2 ** Math.ceil(Math.log2(8 + bytes.length / 32)));
  const scan = { at: 0, previousWord: 0 };
  while (scan.at < bytes.length) {
    if (scan.at > 0) yield;
    const end = Math.min(scan.at + BYTES_PER_STEP, bytes.length);
    while (scan.at < end) addPairs(sketch, scratch, scanPairs(bytes, scan, scratch));
  }
  return sketch;
}

const MAX_PROBES = 48;

/** An even sample of the text's pairs. */
export function probesOf(lines: readonly string[]): Int32Array {
  const text = lines.slice(0, 2000).join("\n");
  const bytes = Buffer.from(text.slice(0, BYTES_PER_STEP / 4));
  const pairs: number[] = [];
  for (const scan = { at: 0, previousWord: 0 }; scan.at < bytes.length; ) {
    const count = scanPairs(bytes, scan, scratch);
    for (let index = 0; index < count; index++) pairs.push(scratch[index] as number);
  }
  const probes = new Set<number>();
  for (let index = 0; index < pairs.length; index += Math.ceil(pairs.length / MAX_PROBES))
    probes.add(pairs[index] as number);
  return new Int32Array(probes);
}

/** The share of the probes that the file seems to hold; 0 as soon as that is sure to be below `least`. */
export function shareFound(sketch: Sketch, probes: Int32Array, least: number): number {
  const mayMiss = Math.floor(probes.length * (1 - least));
  let missed = 0;
  for (let index = 0; index < probes.length; index++) {
    const pair = probes[index] as number;
    const bits = bitsOf(pair);
    missed += +(((sketch[cellOf(pair, sketch)] as number) & bits) !== bits);
    if (missed > mayMiss) return 0;
  }
  return probes.length === 0 ? 0 : 1 - missed / probes.length;
}
