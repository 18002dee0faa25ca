import { isDeepStrictEqual } from "node:util";
import { packagePath } from "../../lib/base/package-path.ts";
import { triage, triageWith } from "../../lib/learning/reviews/triage.ts";
import shippedWeights from "../../lib/learning/reviews/weights.json";
import { restates } from "../../lib/similarity/rules.ts";
import { target } from "./report.ts";
import { readSamples } from "./triage-comments.ts";
import { foldsOf, prepared, train } from "./triage-training.ts";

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
  const precision = found / flagged.length;
  const recall = found / rules;
  const text = `precision ${precision.toFixed(2)} (${found}/${flagged.length}), recall ${recall.toFixed(2)} (${found}/${rules})`;
  return { precision, recall, text };
}

function jaccard(a, b) {
  const one = wordsOf(a);
  const other = wordsOf(b);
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

/** Judges, and words, each row with weights that were trained on others. */
function judged(rows, training, weights = train(training)) {
  const bayes = naiveBayes(training);
  return rows.map((row) => {
    const { durable, score } = triageWith(weights, row);
    return { ...row, score, flags: { Ibid: durable, "naive Bayes": bayes(row), keywords: keywords.test(row.body) } };
  });
}

function report(name, rows) {
  for (const method of Object.keys(rows[0].flags))
    console.log(`${`${name}, ${rows.length} rows`.padEnd(28)} ${method.padEnd(12)} ${measure(rows, method).text}`);
}

function reportTarget(name, rows) {
  report(name, rows);
  const { precision, recall } = measure(rows, "Ibid");
  target(
    `${name}: precision of ${targets.precision} at recall of ${targets.recall}`,
    precision >= targets.precision && recall >= targets.recall,
  );
}

function reportScores(rows) {
  for (let fifth = 0; fifth < 5; fifth++) {
    const band = rows.filter(({ score }) => Math.min(4, Math.floor(score * 5)) === fifth);
    const share = band.filter(({ durable }) => durable).length / band.length;
    console.log(`scores of ${fifth / 5} to ${(fifth + 1) / 5}: ${share.toFixed(2)} of ${band.length} are rules`);
  }
  const rules = rows.filter(({ durable }) => durable);
  const unworded = rules.filter(({ sentences }) => sentences.length === 0);
  console.log(`${unworded.length} of ${rules.length} rules have no sentence that stands alone`);
}

export function triageQuality(folder, clone) {
  const samples = readSamples(folder, clone, packagePath("test", "bench"));
  const [data, extra, examples, test] = ["data", "extra", "examples", "test"].map((source) =>
    prepared(samples[source].map((row) => ({ ...row, source }))),
  );
  const all = [...data, ...extra, ...examples];
  const rows = foldsOf(all, FOLDS).flatMap(({ training, heldOut }) => judged(heldOut, training));
  const where = (source, sampled = "") =>
    rows.filter((row) => row.source === source && (!sampled || row.sampled === sampled));
  reportTarget("data", where("data"));
  report("data, uniform", where("data", "uniform"));
  report("extra, enriched", where("extra", "enriched"));
  report("extra, uniform", where("extra", "uniform"));
  reportScores(rows);

  const known = new Set(all.map(({ repo }) => repo));
  target("no repository of the test sample is trained on", !test.some(({ repo }) => known.has(repo)));
  reportTarget("test", judged(test, all, shippedWeights));
  target("training on all rows gives the shipped weights", isDeepStrictEqual(train(all), shippedWeights));
  reportRestatements(data);
}
