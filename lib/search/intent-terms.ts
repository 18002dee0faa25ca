import { type Intent, intents } from "../domain/intent.ts";
import { hash } from "./hash.ts";
import type { Term } from "./tokens.ts";

interface Fit {
  /** Facts that serve any task with this intent, and so come though they share no word with it. */
  serves?: RegExp;
  /** Facts that are favoured among those that match the task anyway. */
  suits: RegExp;
}

const fits: Record<Intent, Fit> = {
  testing: {
    serves:
      /\b(?:(?:npm|pnpm|yarn|bun|deno|make|just|cargo|go|mvn|gradlew?|dotnet|mix|rake|rails|swift)(?: run)? (?:test|spec|e2e)|(?:run|runs|running) (?:\S+ ){0,3}(?:tests?|specs?|suite)|(?:tests?|specs?) (?:are )?run|(?:npx|pnpm|yarn|run|-m) `?(?:vitest|jest|mocha|playwright|pytest|tox|nox|rspec|phpunit|ctest))\b|`(?:vitest|jest|mocha|pytest|tox|nox|rspec|phpunit|ctest)\b/i,
    suits: /\b(?:tests?|testing|specs?|mocks?|fixtures?|coverage|flaky|vitest|jest|pytest)\b/i,
  },
  debugging: {
    serves: /\b(?:to (?:debug|reproduce|troubleshoot)|when debugging|debug (?:logs?|logging|output|mode))\b|\bDEBUG=/i,
    suits: /\b(?:debug\w*|logs?|fails?|crash\w*|pitfall|gotcha|workaround|beware|silently|otherwise)\b/i,
  },
  reviewing: {
    serves: /\b(?:pull requests?|PRs?|before merging|reviewers?) (?:\S+ ){0,2}(?:must|needs?|should|requires?)\b/i,
    suits: /\b(?:must|never|always|convention|lint\w*|style|together)\b/i,
  },
  explaining: {
    suits: /\b(?:architecture|layers?|lives? in|responsible for|because|entry point|consists? of|flows?)\b/i,
  },
  writing: { suits: /\b(?:instead of|rather than|prefer|new|convention|together)\b/i },
};

// Each intent is indexed as two synthetic terms, which a fact has if it matches their patterns.
const termsOf = (intent: Intent) => ({ serves: hash(intent, 3), suits: hash(intent, 4) });
const syntheticTerms = intents.map((intent) => ({ intent, ...termsOf(intent) }));

/** Relative to 1 for a word of the task. */
const WEIGHTS = { serves: 1.5, suits: 0.1 };

export function forEachFit(text: string, visit: (term: Term) => void): void {
  for (const { intent, serves, suits } of syntheticTerms) {
    if (fits[intent].serves?.test(text)) visit(serves);
    if (fits[intent].suits.test(text)) visit(suits);
  }
}

export const servesIntent = (text: string) => intents.some((intent) => fits[intent].serves?.test(text));

export const suitsIntent = (text: string, wanted: Intent[]) => wanted.some((intent) => fits[intent].suits.test(text));

export function intentTerms(wanted: Intent[]) {
  return wanted.map(termsOf).flatMap(({ serves, suits }) => [
    { term: serves, weight: WEIGHTS.serves, evidence: "synonym" as const },
    { term: suits, weight: WEIGHTS.suits, evidence: "none" as const },
  ]);
}
