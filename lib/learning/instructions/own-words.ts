import { limits } from "../../domain/limits.ts";
import { qualifies } from "../../formats/restrictions.ts";
import type { Genre } from "./genre.ts";
import type { Code, Passage } from "./outline.ts";
import { asCode, maskCode, sentencesOf, wordCount } from "./plain-text.ts";
import { shellLinesOf } from "./shell-code.ts";
import type { Statement } from "./statement.ts";
import { leadingLabelOf } from "./substance.ts";
import { isDirective, leansBack, pointsElsewhere, pointsForward, startsWith } from "./wording.ts";

/** Leaves room for a heading or a lead-in. */
const MAX_CHARACTERS = limits.textCharacters - 150;
const MAX_COMMANDS = 3;
const MAX_SAMPLE_CHARACTERS = 300;

const furtherReading =
  /^\(?(?:(?:please |also )?see|refer to|read more|learn more|for (?:more|further|details)|more (?:info|details)|check out|take a look|have a look)\b/i;
const reservation = startsWith("but|however|except|exceptions?|unless|otherwise|only");

/** A passage without its sentences that cannot stand alone or say nothing, and with the code that completes it. */
export function ownWordsOf({ text, range, code }: Passage, genre: Genre): Statement | undefined {
  const sentences = sentencesOf(text.replace(/ \((?:see|as) [^()]{0,40}(?:above|below)\)/gi, ""));
  const last = sentences.pop() ?? "";
  const isOpen =
    last.endsWith(":") ||
    (code !== undefined && (/\b(?:run|running|with|using|via)$/.test(last) || /following|below/.test(last)));
  const areAlike = /\b(?:equivalent|(?:one|any|either) of the(?:se| following))\b/i.test(last);
  const completion = isOpen && code ? completionOf(code, genre, areAlike) : undefined;
  // "The following commands are equivalent:" adds nothing to the sentence before it.
  const announcement = (completion && /^the following commands? (?:is|are)\b/i.test(last) && sentences.pop()) || last;
  if (completion) sentences.push(withoutFiller(announcement.replace(/[.:]{0,2}$/, ":")) + completion);
  else if (!isOpen) sentences.push(last);
  else if (standsWithoutSequel(last)) sentences.push(last.replace(/:$/, "."));

  const thoughts: string[][] = [];
  let isInThought = false;
  for (const sentence of sentences) {
    const prose = sentence.split("\n")[0] ?? "";
    const isPointer = furtherReading.test(prose) && !/^(?:see|refer to) [^`]*`.* (?:for|when|before) /i.test(prose);
    const isUnfinished = /\b(?:the following|as follows)\b[^:]{0,500}$/i.test(maskCode(prose));
    if (isPointer || isUnfinished || prose.endsWith("?") || pointsElsewhere(prose) || !genre.allowsSentence(prose))
      isInThought = false;
    else if (!leansBack(prose) && !(isInThought && /^The following\b/.test(prose)))
      isInThought = thoughts.push([sentence]) > 0;
    else if (isInThought) thoughts.at(-1)?.push(sentence);
  }

  let kept = "";
  for (const thought of thoughts.map((parts) => parts.join(" ")).filter(genre.keepsThought)) {
    if (kept.length + thought.length > MAX_CHARACTERS) {
      if (reservation.test(thought)) return undefined;
      break;
    }
    kept = `${kept} ${thought}`.trim();
  }
  // The sentences after "Ask first:" stand under that label, even if its own is left out.
  const label = leadingLabelOf(text);
  if (kept === "" || (label && qualifies(label) && !kept.startsWith(label.slice(0, 10)))) return undefined;
  const usesCode = code && completion && kept.endsWith(completion);
  return { text: kept, ranges: [{ start: range.start, end: usesCode ? code.range.end : range.end }] };
}

function withoutFiller(announcement: string): string {
  return announcement
    .replace(/^If you want to (.*?),? you can(?: do so)?\b/, "To $1")
    .replace(/,? (?:please |simply |just )?execute:$/, ", run:")
    .replace(/ below\b|,? (?:like (?:this|so)|as follows|(?:with|using) the following commands?)(?=:$)/, "")
    .replace(/(?<=\b(?:run|use)) (?:(?:one|any|either) of )?(?:the following(?: commands?)?|this)(?=:$)/i, "");
}

function completionOf(code: Code, genre: Genre, areAlike: boolean): string | undefined {
  const all = shellLinesOf(code);
  // A guide's reader must first install its tools; an agent needs only what is then run.
  const withoutSetup = all?.filter(({ command }) => genre.keepsDetail || !/^\S+ install\b/.test(command));
  const commands = (withoutSetup?.length ? withoutSetup : all)?.slice(
    0,
    areAlike && !genre.keepsDetail ? 1 : undefined,
  );
  if (commands && commands.length <= MAX_COMMANDS) {
    const explained = commands.map(({ command, comment }) => asCode(command) + (comment ? ` (${comment})` : ""));
    return ` ${explained.join(areAlike ? " or " : ", ")}`;
  }
  const sample = code.lines.join("\n").trim();
  if (!genre.keepsDetail || sample === "" || sample.length > MAX_SAMPLE_CHARACTERS) return undefined;
  return sample.includes("\n") ? `\n\`\`\`\n${sample}\n\`\`\`` : ` ${asCode(sample)}`;
}

/** "Use named exports:" holds without its example, and "To run the tests, use:" does not. */
function standsWithoutSequel(sentence: string): boolean {
  const isCutOff =
    /\b(?:run|running|use|using|with|via|like|as|by|to|is|are|be|of|in|for|add|execute|example|e\.g\.|include|do|pattern|format|structure|command)s?,?:$/i;
  return isDirective(sentence) && wordCount(sentence) > 2 && !pointsForward(sentence) && !isCutOff.test(sentence);
}
