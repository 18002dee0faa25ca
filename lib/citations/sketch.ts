import type { Work } from "../base/work.ts";

/**
 * A Bloom filter of a file's pairs of neighbouring words. It tells in a few steps whether some code may be in the file,
 * however that code is wrapped or lightly edited, so that thousands of files can be searched without decoding them.
 */
export type Sketch = Int32Array;

const BYTES_PER_STEP = 256 * 1024;

const isWordByte = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > 127 || /\w/.test(String.fromCharCode(byte))),
);

/** What a scan carries from one step to the next. */
interface Scan {
  word: number;
  wasWord: number;
  previousWord: number;
}

const newScan = (): Scan => ({ word: 0, wasWord: 0, previousWord: 0 });

const scratch = new Int32Array(BYTES_PER_STEP / 2 + 2);
const END = Buffer.of(10);

/** Writes the hashes of the words that end in `bytes` to `scratch`, and returns how many. */
function scanWords(bytes: Uint8Array, scan: Scan): number {
  let { word, wasWord } = scan;
  let count = 0;
  // No branch on the byte: the processor would mispredict it at both ends of every word.
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    const isWord = isWordByte[byte] as number;
    scratch[count] = word;
    count += wasWord & ~isWord;
    word = (Math.imul(word, 31) + byte) & -isWord;
    wasWord = isWord;
  }
  scan.word = word;
  scan.wasWord = wasWord;
  return count;
}

/** Writes the pairs that end in `bytes` to `scratch`, and returns how many. */
function scanPairs(bytes: Uint8Array, scan: Scan): number {
  const words = scanWords(bytes, scan);
  let { previousWord } = scan;
  let count = 0;
  for (let index = 0; index < words; index++) {
    const word = scratch[index] as number;
    if (previousWord !== 0) scratch[count++] = Math.imul(Math.imul(previousWord, 0x9e3779b1) ^ word, 0x85ebca6b);
    previousWord = word;
  }
  scan.previousWord = previousWord;
  return count;
}

// The pair's high bits pick one cell, and its low bits two of that cell's 32.
const cellOf = (pair: number, sketch: Sketch) => (pair >>> 10) & (sketch.length - 1);
const bitsOf = (pair: number) => (1 << pair) | (1 << (pair >>> 5));

function addPairs(sketch: Sketch, bytes: Uint8Array, scan: Scan): void {
  const count = scanPairs(bytes, scan);
  for (let index = 0; index < count; index++) {
    const pair = scratch[index] as number;
    const cell = cellOf(pair, sketch);
    sketch[cell] = (sketch[cell] as number) | bitsOf(pair);
  }
}

export function* sketchOf(bytes: Uint8Array): Work<Sketch> {
  const sketch = new Int32Array(2 ** Math.ceil(Math.log2(8 + bytes.length / 32)));
  const scan = newScan();
  for (let from = 0; from < bytes.length; from += BYTES_PER_STEP) {
    if (from > 0) yield;
    addPairs(sketch, bytes.subarray(from, from + BYTES_PER_STEP), scan);
  }
  addPairs(sketch, END, scan);
  return sketch;
}

const MAX_PROBES = 48;

/** An even sample of the text's pairs. */
export function probesOf(lines: readonly string[]): Int32Array {
  const bytes = Buffer.from(
    `${lines
      .slice(0, 2000)
      .join("\n")
      .slice(0, BYTES_PER_STEP / 4)}\n`,
  );
  const count = scanPairs(bytes, newScan());
  const probes = new Set<number>();
  for (let index = 0; index < count; index += Math.ceil(count / MAX_PROBES)) probes.add(scratch[index] as number);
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
