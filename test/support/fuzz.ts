import fc from "fast-check";
import { expect } from "vitest";

/** With `FUZZ_SECONDS`, each property runs that long from a new seed, which a failure prints. */
const seconds = Number(process.env.FUZZ_SECONDS ?? 0);

export const FUZZ_TIMEOUT = { timeout: 90_000 + seconds * 5000 };

export function fuzz(arbitrary, property, numRuns = 150) {
  const extent = seconds ? { numRuns: 1e9, interruptAfterTimeLimit: seconds * 1000 } : { numRuns, seed: 1 };
  return fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await property(value))),
    extent,
  );
}

const oddities = [
  "\r",
  "\r\n",
  "\t",
  "\0",
  "\u2028",
  "\u00a0",
  "\uFEFF",
  "\u0301",
  "😀",
  "é",
  "\\",
  "__proto__",
  "constructor",
];

/** Text made of a format's own marks, among line ends, odd characters and arbitrary ones. */
export function soup(marks, maxLength = 30) {
  const piece = fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...marks) },
    { weight: 4, arbitrary: fc.constantFrom(" ", "\n") },
    { weight: 1, arbitrary: fc.constantFrom(...oddities) },
    { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
  );
  return fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));
}

/** A valid text with a few stretches cut out, or replaced by marks. */
export function mutated(texts, marks) {
  const edit = fc.tuple(fc.nat(), fc.nat(8), soup(marks, 2));
  return fc.tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 4 })).map(([valid, edits]) =>
    edits
      .reduce((text, [place, length, inserted]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + inserted + text.slice(at + length);
      }, valid)
      .toWellFormed(),
  );
}

/** The result, or undefined if it is refused with the declared error. Any other error fails the test. */
export async function unlessRefused(errorType, work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof errorType)) throw error;
    expect(error.message).not.toBe("");
    return undefined;
  }
}
