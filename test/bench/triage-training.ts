// Fits the weights of lib/learning/reviews: logistic regression in which a comment's best sentence speaks for it.
import { candidatesOf } from "../../lib/learning/reviews/candidates.ts";
import { priors } from "../../lib/learning/reviews/cues.ts";

export { readSamples } from "./triage-comments.ts";

const STEPS = 120;
const STEP_SIZE = { cue: 0.5, term: 0.1 };
/** How hard a weight is drawn back: a cue's to its prior, a term's to nothing. */
const PULL = { cue: 5, w: 5, p: 5, n: 12 };
/** A term gets a weight only if so many repositories use it, so that no project's or person's name can ship. */
const COMMON = 6;

/** Drops the ambiguous rows, and reads the others. */
export const prepared = (rows) =>
  rows
    .filter(({ label }) => label !== "ambiguous")
    .map((row) => ({
      ...row,
      durable: row.label === "durable",
      sentences: candidatesOf(row).map(({ features }) => features),
    }));

/** Splits rows so that each repository is held out once, whole. A row of no repository is always trained on. */
export function foldsOf(rows, count) {
  const repositories = [...new Set(rows.flatMap(({ repo }) => repo ?? []))].sort();
  return Array.from({ length: count }, (_, fold) => {
    const isHeldOut = ({ repo }) => repositories.indexOf(repo) % count === fold;
    return { training: rows.filter((row) => !isHeldOut(row)), heldOut: rows.filter(isHeldOut) };
  });
}

function commonTerms(rows) {
  const users = new Map();
  for (const { repo, sentences } of rows.filter(({ repo }) => repo))
    for (const term of sentences.flat()) users.set(term, (users.get(term) ?? new Set()).add(repo));
  return [...users.keys()].filter((term) => !(term in priors) && users.get(term).size >= COMMON).sort();
}

export function train(rows) {
  const names = [...Object.keys(priors), ...commonTerms(rows)];
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const worded = rows
    .filter(({ sentences }) => sentences.length > 0)
    .map(({ durable, sentences }) => ({
      durable,
      sentences: sentences.map((features) => features.flatMap((name) => indexOf.get(name) ?? [])),
    }));
  const start = Float64Array.from(names, (name) => priors[name] ?? 0);
  const pull = names.map((name) => PULL[name in priors ? "cue" : name[0]]);
  const stepSize = names.map((name) => STEP_SIZE[name in priors ? "cue" : "term"]);
  const weights = start.slice();
  const squares = start.map(() => 1);
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight, index) => pull[index] * (weight - start[index]));
    for (const { durable, sentences } of worded) {
      const odds = sentences.map((features) => features.reduce((sum, index) => sum + weights[index], 0));
      const best = Math.max(...odds);
      const error = 1 / (1 + Math.exp(-best)) - Number(durable);
      for (const index of sentences[odds.indexOf(best)]) slopes[index] += error;
    }
    slopes.forEach((slope, index) => {
      squares[index] += slope ** 2;
      weights[index] -= (stepSize[index] * slope) / Math.sqrt(squares[index]);
    });
  }
  const rounded = names.map((name, index) => [name, Math.round(weights[index] * 100) / 100]);
  return Object.fromEntries(rounded.filter(([, weight]) => weight !== 0));
}
