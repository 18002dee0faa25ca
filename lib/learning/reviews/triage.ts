import { IbidError } from "../../base/errors.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { limits } from "../../domain/limits.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import { globsOf, usablePath } from "./scope.ts";
import { subjectOf } from "./subject.ts";
import type { ReviewText, Triage, WordedRule } from "./verdict.ts";
import shippedWeights from "./weights.json";

/**
 * A score is roughly the probability of a rule. The threshold is under a half, since a writer still approves each
 * suggestion.
 */
export const DURABLE_SCORE = 0.35;
/** From this score up the rule is extracted, since it may restate a known rule. */
export const BORDERLINE_SCORE = 0.2;

export type Weights = Readonly<Record<string, number>>;

function logOdds(features: string[], weights: Weights): number {
  return features.reduce((sum, feature) => sum + (weights[feature] ?? 0), 0);
}

/** Undefined if it could not be stored, so that a secret never comes back as a fact. */
function ruleOf({ fact, statement, glob }: Candidate, path: string): WordedRule | undefined {
  if (fact.length > limits.textCharacters) return undefined;
  const rule = { fact, subject: subjectOf(fact), paths: glob ? [glob] : globsOf(statement, path) };
  try {
    guardMemory(rule);
    return rule;
  } catch (error) {
    if (error instanceof IbidError) return undefined;
    throw error;
  }
}

/** A comment scores as its most rule-like sentence, of those that can be worded to stand alone. */
export function triageWith(weights: Weights, comment: ReviewText): Triage {
  const [best] = candidatesOf(comment)
    .map((candidate) => ({ candidate, odds: logOdds(candidate.features, weights) }))
    .sort((a, b) => b.odds - a.odds);
  if (!best) return { durable: false, score: 0 };
  const score = Math.round(1000 / (1 + Math.exp(-best.odds))) / 1000;
  if (score < BORDERLINE_SCORE) return { durable: false, score };
  const rule = ruleOf(best.candidate, usablePath(comment.path));
  return rule ? { durable: score >= DURABLE_SCORE, score, rule } : { durable: false, score: 0 };
}

/** Whether a review comment states a lasting rule, and that rule's wording. */
export function triage(comment: ReviewText): Triage {
  return triageWith(shippedWeights, comment);
}
