import { expect, test } from "vitest";
import { candidatesOf } from "../../../lib/learning/reviews/candidates.ts";
import { triage } from "../../../lib/learning/reviews/triage.ts";

const rule = "We always use named exports.";

test.each([
  "Just kidding, we dropped that rule last month.",
  "That was the old rule; now it is fine.",
  "Actually no, we moved to default exports.",
  "Scratch that.",
  "Oh wait, no.",
  "jk",
  "Actually, default ones won.",
  "Update: the team voted otherwise.",
  "Except we don't.",
  "Or rather, we did until March.",
  "This is no longer the rule.",
  "We got rid of that requirement.",
  "But honestly I don't think it matters.",
  "Not anymore, though.",
  "Well, we used to.",
  "At least in theory.",
  "Or do we?",
  "Is that still true?",
  "I'm not sure that's still the case.",
  "That's no longer true.",
  "That changed in the spring.",
  "That policy was retired.",
  "Nobody follows that.",
  "I disagree with that.",
  "Sorry, I meant default exports.",
  "But we switched to default exports in May.",
  "These days we go with default ones.",
  "Default exports are fine now.",
  "They are easier to find. The build is green. Tests pass too.\n\nEDIT: ignore me, wrong repo.",
])("a rule followed by %j is none", (sequel) => {
  expect(triage({ body: `${rule} ${sequel}` }).rule).toBeUndefined();
});

test.each([
  "We always use named exports, just kidding.",
  "We always use named exports (not anymore).",
  "We always use named exports, but that rule is outdated.",
  "We always use named exports, right?",
  "The docs say we always use named exports, but I disagree.",
  "The style guide says we never use mocks, but I don't agree.",
  "According to the wiki, we always use named exports.",
  "I was told we never use mocks in tests.",
  "Apparently we never use mocks in tests.",
  "I thought we always use named exports.",
  "Some people say: never use mocks in tests.",
  "The old rule:\n\nNever use mocks in tests.",
])("%j is only reported or doubted", (body) => {
  expect(triage({ body }).rule).toBeUndefined();
});

test.each([
  `${rule} This is wrong.`,
  `${rule} We moved away from default ones last year.`,
  `${rule} Feel free to ignore this.`,
  `${rule.slice(0, -1)}, which is not the case here.`,
  `My mistake. ${rule}`,
  `I disagree. ${rule}`,
  "Never use `moment`. It is no longer maintained.",
  "We always log errors, even if they are handled.",
])("%j stands", (body) => {
  expect(triage({ body }).durable).toBe(true);
});

test.each([
  ["Except in tests.", "Except in tests."],
  ["Not in stories though.", "Not in stories."],
  ["This doesn't apply to pages.", "The rule doesn't apply to pages."],
  ["One exception: pages.", "One exception: pages."],
  ["Thanks for the fix. Pages are exempt.", "Pages are exempt."],
  ["They are easier to find. Except in pages.", "They are easier to find. Except in pages."],
])("the exception in %j goes with its rule", (sequel, kept) => {
  expect(triage({ body: `${rule} ${sequel}` }).rule?.fact).toBe(`${rule} ${kept}`);
});

test("a rule whose exception cannot stand alone is none", () => {
  expect(triage({ body: `${rule} They are easier to find. Except in files like this.` }).rule).toBeUndefined();
});

test("an exception goes with the nearest rule", () => {
  const facts = candidatesOf({ body: `${rule} Lines must be short. Except in tables.` }).map(({ fact }) => fact);
  expect(facts).toEqual([rule, "Lines must be short. Except in tables."]);
});
