import { isDeepStrictEqual } from "node:util";
import { packagePath } from "../../lib/base/package-path.ts";
import { restates } from "../../lib/learning/comments/restates.ts";
import { triage, triageWith } from "../../lib/learning/comments/triage.ts";
import shippedWeights from "../../lib/learning/comments/weights.json";
import { target } from "./report.ts";
import { foldsOf, readComments, readExamples, train } from "./triage-training.ts";

const FOLDS = 10;
const targets = { precision: 0.65, recall: 0.6 };
const keywords = /\b(?:always|never|convention|prefer|avoid|should|must|we (?:use|don't|do not))\b/i;

const wordsOf = (text) => new Set(text.toLowerCase().match(/\w{2,}/g));

/** Naive Bayes over words, as the plainest thing that learns. */
function naiveBayes(training) {
  const [rules, remarks] = [true, false].map((durable) => {
    const rows = training.filter((row) => row.durable === durable);
    const words = rows.flatMap(({ body }) => [...wordsOf(body)]);
    const counts = new Map();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { rows: rows.length, total: words.length, counts };
  });
  const known = new Set([...rules.counts.keys(), ...remarks.counts.keys()]);
  const odds = ({ rows, total, counts }, words) =>
    words.reduce((sum, word) => sum + Math.log(((counts.get(word) ?? 0) + 1) / (total + known.size)), Math.log(rows));
  return ({ body }) => {
    const words = [...wordsOf(body)].filter((word) => known.has(word));
    return odds(rules, words) > odds(remarks, words);
  };
}

function measure(rows, method) {
  const flagged = rows.filter((row) => row.flags[method]);
  const [found, rules] = [flagged, rows].map((some) => some.filter(({ durable }) => durable).length);
  const [precision, recall] = [found / flagged.length, found / rules];
  const text = `precision ${precision.toFixed(2)} (${found}/${flagged.length}), recall ${recall.toFixed(2)} (${found}/${rules})`;
  return { precision, recall, text };
}

function jaccard(a, b) {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  return [...one].filter((word) => other.has(word)).length / new Set([...one, ...other]).size;
}

/** Every two rules of one repository, worded as they would be stored. */
function reportRestatements(comments) {
  const rules = comments.filter(({ durable }) => durable).map((row) => ({ ...row, fact: triage(row).rule?.fact }));
  const pairs = rules.flatMap((a, at) => rules.slice(at + 1).flatMap((b) => (a.repo === b.repo ? [[a, b]] : [])));
  const same = pairs.filter(([a, b]) => a.factGroup === b.factGroup);
  const worded = pairs.filter(([a, b]) => a.fact && b.fact);
  const methods = { restates, "Jaccard from 0.15": (a, b) => jaccard(a, b) >= 0.15 };
  console.log(`${pairs.length} pairs within a repository, ${same.length} of the same rule`);
  for (const [name, matches] of Object.entries(methods)) {
    const matched = worded.filter(([a, b]) => matches(a.fact, b.fact));
    const found = matched.filter((pair) => same.includes(pair)).length;
    console.log(`${name.padEnd(18)} finds ${found}, and ${matched.length - found} falsely`);
    if (matches === restates) target("no false restatement", matched.length === found);
  }
}

/** Each comment is judged, and worded, with weights and a threshold that were trained without its repository. */
export function triageQuality(folder) {
  const comments = readComments(folder);
  const examples = readExamples(packagePath("test", "bench", "triage-examples.txt"));
  const rows = foldsOf(comments, FOLDS).flatMap(({ training, heldOut }) => {
    const [weights, bayes] = [train(training, examples), naiveBayes(training)];
    return heldOut.map((row) => ({
      ...row,
      flags: { Ibid: triageWith(weights, row).durable, "naive Bayes": bayes(row), keywords: keywords.test(row.body) },
    }));
  });
  const samples = { all: rows, uniform: rows.filter(({ sampled }) => sampled === "uniform") };
  for (const [name, sample] of Object.entries(samples))
    for (const method of Object.keys(rows[0].flags))
      console.log(
        `${`${name}, ${sample.length} rows`.padEnd(18)} ${method.padEnd(12)} ${measure(sample, method).text}`,
      );
  const { precision, recall } = measure(rows, "Ibid");
  target(
    `precision of ${targets.precision} at recall of ${targets.recall}`,
    precision >= targets.precision && recall >= targets.recall,
  );
  target(
    "training on all rows gives the shipped weights",
    isDeepStrictEqual(train(comments, examples), shippedWeights),
  );
  reportRestatements(comments);
}
