import { cuesOf } from "./cues.ts";
import { negation, pattern } from "./grammar.ts";
import { Masks } from "./masks.ts";
import { plainSentence } from "./plain.ts";
import { sentencesOf } from "./prose.ts";
import { pointsOutside, resolve } from "./referents.ts";
import { usablePath } from "./scope.ts";
import { statementIn } from "./statements.ts";
import { termsOf } from "./terms.ts";
import type { ReviewText } from "./verdict.ts";

/** One sentence of a comment, worded as if it were the rule. */
export interface Candidate {
  fact: string;
  /** The rule alone, without its reason, and with its literals masked. */
  statement: string;
  /** Set if the rule names the commented file or its folder. */
  glob?: string;
  features: string[];
}

const MAX_SENTENCE = 600;
const MAX_HUNK = 8000;
/** A reason is added only while the fact stays this short. */
const BRIEF = 280;

const exception = pattern`^(?:unless|except|other than|apart from|only (?:if|when)|(?:but|however),? (?:not|only|in|for|if|when)\b)
  |^(?:in|for|inside) .* (?:is|are|it's) (?:fine|ok|okay|allowed)\b|\b(?:fine|ok|okay|allowed)\b.* though\b|\b(?:is|are|it's) (?:fine|ok|okay|allowed) (?:in|for|if|when)\b
  |\b(?:exceptions? (?:is|are|being|would be|to)|(?:is|are) (?:the |an |the only )?(?:exempt|exceptions?\b(?! (?:that|thrown))))`;
const elaboration = pattern`^(?:instead|otherwise|that way|because|use \S+(?: \S+){0,5} instead
  |(?:it|they)(?:'s|'re| is| are| can| will| gets?)? (?:\S+ ){0,2}(?:\S*generated|overwritten|deprecated|slow|expensive|unsafe|hard|harder|easier|safer|faster|(?:break|leak|hide|keep|make|handle|add|block|cause|prevent|avoid)s?))\b`;
const thisReason = pattern`^(?:this|that) (?=way\b|(?:gives|keeps|makes|helps|avoids|prevents|ensures|allows|lets|breaks|bypasses|leaks|hides)\b)`;
const aboutThePatch = pattern`\b(?:should|could|would|might|looks?|seems?|was|were|did|now|currently|fine)\b`;

const habitOfThat = pattern`^we (?:always|usually|normally) do (?:that|this|so|it(?: that way| this way)?)(?:$|,? (?:so|because|since|to)\b)|^(?:that|this|it)(?:'s| is) (?:our|the|a) (?:\w+ )?(?:convention|standard|policy|rule|style)\b(?! (?:for|in|when))`;
const banOfThat = pattern`^we (?:never|don't|do not) (?:do|allow) (?:that|this)$`;

function finished(text: string): string {
  // A name keeps its case, since `npm` and `userId` are spelled so.
  const isWord =
    /^[a-z]+(?:'[a-z]+|-[a-z]+)?[ ,]/.test(text) && !/^(?:npm|pnpm|npx|yarn|git|pip|uv|pytest|gofmt) /.test(text);
  return `${isWord ? text.charAt(0).toUpperCase() + text.slice(1) : text}${text.endsWith(".") ? "" : "."}`;
}

/** What the next sentence adds to a rule: its reason, or what to do instead. */
function sequel(statement: string, next: string): string | undefined {
  const text = next.replace(thisReason, "doing so ").replace(/^doing so way\b/, "that way");
  if (
    !elaboration.test(text) &&
    text === next &&
    !(negation.test(statement) && /^(?:always use|use|prefer) /i.test(text))
  )
    return undefined;
  return aboutThePatch.test(text) || /[?:]$|URL\d/.test(text) || pointsOutside(text, statement) ? undefined : text;
}

/** Every sentence of a comment that can be made to stand alone. */
export function candidatesOf(comment: ReviewText): Candidate[] {
  const masks = new Masks();
  const path = usablePath(comment.path);
  const hunk = comment.diffHunk?.slice(-MAX_HUNK) ?? "";
  const sentences = sentencesOf(comment.body, masks);
  const plain = sentences.map((sentence) =>
    sentence.length > MAX_SENTENCE ? "" : (plainSentence(sentence, hunk) ?? ""),
  );
  const whole = sentences.join(" ").slice(0, 4 * MAX_SENTENCE);

  return sentences.flatMap((sentence, index) => {
    const { text, glob } = resolve(plain[index] ?? "", { path, masks, previous: plain[index - 1] ?? "" });
    const found = exception.test(text) && index > 0 ? undefined : statementIn(text);
    if (!found) return [];
    const statement = (found.isTail && plainSentence(found.text, hunk)) || found.text;
    const [following, next] = [sentences[index + 1]?.slice(0, MAX_SENTENCE) ?? "", plain[index + 1] ?? ""];
    const parts = [finished(statement)];
    if (exception.test(following) || exception.test(next)) {
      if (!next || next.includes("?") || pointsOutside(next, statement)) return [];
      parts.push(finished(/^(?:but|however)\b/i.test(following) ? `but ${next}` : next));
    } else {
      const more = sequel(statement, next);
      if (more && masks.reveal(statement + more).length < BRIEF) parts.push(finished(more));
    }
    const isBacked = habitOfThat.test(next) || (banOfThat.test(next) && negation.test(statement));
    const reading = {
      sentence,
      statement,
      whole,
      passage: [sentences[index - 1]?.slice(-MAX_SENTENCE) ?? "", sentence, following].join(" "),
      isBacked,
      isTail: found.isTail,
      isReply: comment.isReply === true,
    };
    const features = [...cuesOf(reading), ...termsOf(reading)];
    return [{ fact: masks.reveal(parts.join(" ")), statement, glob, features }];
  });
}
