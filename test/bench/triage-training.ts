// Fits the weights of lib/learning/comments: logistic regression in which a comment's best sentence speaks for it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { candidatesOf } from "../../lib/learning/comments/candidates.ts";
import { priors } from "../../lib/learning/comments/cues.ts";
import { logOdds } from "../../lib/learning/comments/triage.ts";

const STEPS = 300;
const STEP_SIZE = 0.5;
/** How hard a weight is drawn back: a cue's to its prior, a word's to nothing. */
const PULL = { cue: 2, word: 6 };
/** The line is drawn as high as keeps this share of the rules, in repositories that the fit has not seen. */
const RECALL = 0.66;
const INNER_FOLDS = 5;

const withSentences = (row) => ({ ...row, sentences: candidatesOf(row).map(({ features }) => features) });
const linesOf = (file) => readFileSync(file, "utf8").trim().split("\n");

export function readComments(folder) {
  return linesOf(join(folder, "comments.jsonl"))
    .map((line) => JSON.parse(line))
    .map((row) => withSentences({ ...row, durable: row.label === "durable" }));
}

export function readExamples(file) {
  return linesOf(file)
    .filter((line) => !line.startsWith("#"))
    .map((line) =>
      withSentences({
        body: line.slice(2),
        path: "src/part/file.ts",
        durable: line[0] === "+",
        isReply: line[0] === "r",
      }),
    );
}

/** Splits rows so that each repository is held out once, whole. */
export function foldsOf(rows, count) {
  const repositories = [...new Set(rows.map(({ repo }) => repo))].sort();
  return Array.from({ length: count }, (_, fold) => {
    const isHeldOut = ({ repo }) => repositories.indexOf(repo) % count === fold;
    return { training: rows.filter((row) => !isHeldOut(row)), heldOut: rows.filter(isHeldOut) };
  });
}

function fit(comments, examples) {
  // Words come from the examples alone, so no name or phrase of a real comment can ship.
  const names = [...new Set([...Object.keys(priors), ...examples.flatMap(({ sentences }) => sentences.flat()).sort()])];
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const rows = [...comments, ...examples]
    .filter(({ sentences }) => sentences.length > 0)
    .map(({ durable, sentences }) => ({
      durable,
      sentences: sentences.map((features) => features.flatMap((name) => indexOf.get(name) ?? [])),
    }));
  const start = names.map((name) => priors[name] ?? 0);
  const pull = names.map((name) => (name in priors ? PULL.cue : PULL.word));
  const weights = [...start];
  const squares = names.map(() => 1);
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight, index) => pull[index] * (weight - start[index]));
    for (const { durable, sentences } of rows) {
      const odds = sentences.map((features) => features.reduce((sum, index) => sum + weights[index], 0));
      const best = Math.max(...odds);
      const error = 1 / (1 + Math.exp(-best)) - Number(durable);
      for (const index of sentences[odds.indexOf(best)]) slopes[index] += error;
    }
    slopes.forEach((slope, index) => {
      squares[index] += slope ** 2;
      weights[index] -= (STEP_SIZE * slope) / Math.sqrt(squares[index]);
    });
  }
  return Object.fromEntries(names.map((name, index) => [name, weights[index]]));
}

function lineFor(comments, examples) {
  const odds = foldsOf(comments, INNER_FOLDS).flatMap(({ training, heldOut }) => {
    const weights = fit(training, examples);
    return heldOut
      .filter(({ durable }) => durable)
      .map(({ sentences }) => Math.max(...sentences.map((features) => logOdds(features, weights))));
  });
  const worded = odds.filter(Number.isFinite).sort((a, b) => b - a);
  return worded[Math.min(worded.length, Math.ceil(odds.length * RECALL)) - 1] ?? 0;
}

export function train(comments, examples) {
  const weights = fit(comments, examples);
  weights.bias -= lineFor(comments, examples);
  const rounded = Object.entries(weights).map(([name, weight]) => [name, Math.round(weight * 100) / 100]);
  return Object.fromEntries(rounded.filter(([, weight]) => weight !== 0));
}
