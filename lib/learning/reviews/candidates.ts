import { DO_NOT, hasNegation } from "../../text/negation.ts";
import { cuesOf } from "./cues.ts";
import { declaration, pattern } from "./grammar.ts";
import { Masks } from "./masks.ts";
import { plainSentence } from "./plain.ts";
import { sentencesOf } from "./prose.ts";
import { resolve } from "./referents.ts";
import { disowned } from "./retractions.ts";
import { usablePath } from "./scope.ts";
import { alternativeIn, exception, exceptionsTo, remedyIn, sequel } from "./sequels.ts";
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

const habitOfThat = pattern`^we (?:always|usually|normally) do (?:that|this|so|it(?: that way| this way)?)(?:$|,? (?:so|because|since|to)\b)|^(?:that|this|it)(?:'s| is) (?:our|the|a) (?:\w+ )?(?:convention|standard|policy|rule|style)\b(?! (?:for|in|when))`;
const banOfThat = pattern`^we (?:never|${DO_NOT}) (?:do|allow) (?:that|this)$`;
const opensBan = pattern`^(?:we )?(?:never|avoid|${DO_NOT}) `;

function finished(text: string): string {
  // A name keeps its case, since `npm` and `userId` are spelled so.
  const isWord =
    /^[a-z]+(?:'[a-z]+|-[a-z]+)?[ ,]/.test(text) && !/^(?:npm|pnpm|npx|yarn|git|pip|uv|pytest|gofmt) /.test(text);
  return `${isWord ? text.charAt(0).toUpperCase() + text.slice(1) : text}${text.endsWith(".") ? "" : "."}`;
}

/** Every sentence of a comment that can be made to stand alone. */
export function candidatesOf(comment: ReviewText): Candidate[] {
  const masks = new Masks();
  const path = usablePath(comment.path);
  const hunk = comment.diffHunk?.slice(-MAX_HUNK) ?? "";
  const sentences = sentencesOf(comment.body, masks);
  const clipped = sentences.map((sentence) => sentence.slice(0, MAX_SENTENCE));
  const isDisowned = disowned(clipped);
  const plain = sentences.map((sentence) =>
    sentence.length > MAX_SENTENCE ? "" : (plainSentence(sentence, hunk) ?? ""),
  );
  const whole = sentences.join(" ").slice(0, 4 * MAX_SENTENCE);
  const isUsable = (at: number) => !isDisowned[at] && masks.reveal(plain[at] ?? "").length < BRIEF;
  const near = (at: number) => resolve((isUsable(at) && plain[at]) || "", { path: "", masks, previous: "" }).text;

  return sentences.flatMap((sentence, index) => {
    if (isDisowned[index]) return [];
    const { text, glob } = resolve(plain[index] ?? "", { path, masks, previous: plain[index - 1] ?? "" });
    const found = exception.test(text) && index > 0 ? undefined : statementIn(text, declaration.test(sentence));
    if (!found) return [];
    const statement = (found.isTail && plainSentence(found.text, hunk)) || found.text;
    const following = clipped[index + 1] ?? "";
    const next = plain[index + 1] ?? "";
    const exceptions = exceptionsTo(statement, clipped.slice(index + 1), plain.slice(index + 1));
    if (!exceptions) return [];
    const leadIn = found.isTail ? (plain[index]?.split(/[,;:] | [-–—] | (?:because|since|as) /)[0] ?? "") : "";
    const more = exception.test(following) || exception.test(next) ? undefined : sequel(statement, next);
    const offered = [leadIn, plain[index - 1] ?? "", next]
      .map((neighbour) => remedyIn(neighbour, `${statement}, ${more ?? ""}`, masks))
      .find(Boolean);
    const reason = masks.reveal(statement + (more ?? "")).length < BRIEF && more;
    const alternatives = [
      alternativeIn(text.split(found.text)[1]?.replace(/^[ ,;:–—-]+(?:so )?/, "") ?? "", statement),
      alternativeIn(near(index + 1), statement, following),
      // A reason may come between, but what follows another ban belongs to that one.
      !opensBan.test(next) && alternativeIn(near(index + 2), statement, more && clipped[index + 2]),
      !opensBan.test(near(index - 2)) && alternativeIn(near(index - 1), statement),
    ];
    const isSaid = reason && (alternatives[1] || /\binstead\b/i.test(reason));
    // The remedy may score higher than its ban, and is half a rule without it.
    const ban = [index - 1, index + 1]
      .map((at) => (exception.test(clipped[at + 1] ?? "") ? undefined : statementIn(near(at), false)?.text))
      .find((other) => other && other !== more && opensBan.test(other) && alternativeIn(statement, other));
    const alternative = offered || (!isSaid && alternatives.find(Boolean));
    const parts = [ban, statement, reason, alternative, ...exceptions].flatMap((part) => (part ? finished(part) : []));
    const isBacked = habitOfThat.test(next) || (banOfThat.test(next) && hasNegation(statement));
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
