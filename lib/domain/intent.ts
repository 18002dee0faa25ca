export const intents = ["testing", "debugging", "reviewing", "explaining", "writing"] as const;
export type Intent = (typeof intents)[number];

export const intentNames: Record<Intent, string> = {
  testing: "testing",
  debugging: "debugging",
  reviewing: "reviewing",
  explaining: "explaining",
  writing: "writing code",
};

/** People say what they want first, and then paste logs and code. */
const OPENING_CHARACTERS = 300;

const lead = String.raw`(?:^|[.!?:;]\s+|\b(?:please|can you|could you|help me|let's|need to|want to|and|then)\s+)`;
const asked = (verbs: string) => new RegExp(String.raw`${lead}(?:${verbs})\b`);

/** What is asked for outright counts 2, and what is only mentioned 1. */
const cues: Record<Intent, { asks: RegExp; mentions: RegExp }> = {
  testing: {
    asks: /\b(?:add|write|run|rerun|fix|update|improve|increase|missing|failing|flaky|broken|red)\b[^.?!]{0,40}\b(?:tests?|specs?|coverage|suite|snapshots?)\b|\b(?:tests?|specs?|suite)\b[^.?!]{0,40}\b(?:fail\w*|flaky|red|broke\w*|pass\w*|tim(?:es?|ing) out)\b|^test\b/,
    mentions: /\b(?:tests?|testing|specs?|coverage|vitest|jest|pytest|playwright|e2e|mocks?|fixtures?|assertions?)\b/,
  },
  debugging: {
    asks: new RegExp(
      String.raw`${asked("debug|fix|diagnose|troubleshoot|investigate|track down").source}|\b(?:crash\w*|hangs|hanging|throws|segfault\w*|fail(?:s|ed|ing)|broken|broke|stack ?trace|traceback|(?:not|\w+n't|stopped|no longer) work\w*|(?:doesn't|won't|does not) (?!have|need|matter)\w+|off by|in a loop|[45]\d\ds)\b`,
    ),
    mentions: /\b(?:bugs?|\w*errors?|exceptions?|regression|leak\w*|wrong|unexpected\w*|undefined|flaky|red|5\d\d)\b/,
  },
  reviewing: {
    asks: new RegExp(
      String.raw`${asked("review|audit|critique|look over|go over|go through|proofread|sanity.check|double.check").source}|\b(?:code review|feedback on|ready to merge|safe to merge|look (?:ok|okay|good|right))\b`,
    ),
    mentions: /\b(?:pull request|pr|diff|my changes|patch)\b/,
  },
  explaining: {
    asks: new RegExp(
      String.raw`${asked("explain|describe|summari[sz]e|walk me through|understand").source}|^(?:tell me|show me|how (?:does|do (?!i\b|we\b)|is|are)|what(?:'s| is| are| does| do| happens)|where (?:is|are|do|does)|why (?:do we|did we|is there|are there))`,
    ),
    mentions: /\b(?:overview|why|difference between|purpose)\b/,
  },
  writing: {
    asks: asked(
      "add|implement|create|build|write|refactor|rename|extract|move|migrate|port|convert|replace|remove|delete|update|upgrade|change|make|support|introduce|split|rewrite|we need|i need",
    ),
    mentions: /\b(?:feature|endpoint|component|refactoring)\b/,
  },
};

/** What a task is about, by its English wording: the likeliest first, and at most two. A diff or code has no intent. */
export function intentsOf(task: string): Intent[] {
  if (/^(?:@@ |diff --git |[+-].*\n[ +-])/.test(task)) return [];
  const opening = task.trim().slice(0, OPENING_CHARACTERS).toLowerCase().replaceAll("’", "'");
  const scored = intents.map((intent) => {
    const { asks, mentions } = cues[intent];
    return { intent, score: 2 * Number(asks.test(opening)) + Number(mentions.test(opening)) };
  });
  const [first, second] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  if (!first) return [];
  // To write a test is testing, and the verb that asks for it is no second intent.
  const isSecond = second && second.score >= 2 && second.intent !== "writing";
  return isSecond ? [first.intent, second.intent] : [first.intent];
}
