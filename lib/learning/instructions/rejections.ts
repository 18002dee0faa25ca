import { splitBans } from "../../citations/names.ts";
import { DO_NOT } from "../../text/negation.ts";

// Tells what a rule does not claim to exist: what it bans, says is gone, or gives as an example of a name's form.

const sentenceEnd = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) /;
const past =
  /\b(?:(?:was|were|been|is|are|got|now|we) (?:\w{1,20} )?(?:removed|deleted|renamed|moved|replaced|dropped|retired|gone)|no longer|any ?more|formerly|previously|used to be|there (?:is|are) no|(?:does|do)(?: not|n't) exist|deprecated|obsolete|superseded|replace[sd](?= x)|(?:renamed|moved|migrated) from)\b|(?:^|[(:–—-] ?|\bthe )(?:removed|deleted|renamed|old|former)\b|\(was /i;
const rejectingLabel =
  /^(?:don'?ts?|do not|never|avoid|bad|wrong|incorrect|before)(?::|$)|^(?:forbidden|prohibited|banned|anti-?patterns?)\b|^[❌🚫⛔]|\b(?:to avoid|not to (?:do|use))(?::|$)/iu;
const aboutNaming = /\b(?:naming|prefix|suffix|(?:snake|camel|pascal|kebab)[ _-]?case)\b/i;
const doNot = new RegExp(String.raw`\b${DO_NOT}\b`, "gi");

function sentencesOf(text: string): string[] {
  const plain = text.replace(/\s+/g, " ").replaceAll("**", "").replaceAll("’", "'");
  return plain.replace(/^[ #>*+-]{0,40}(?:\d{1,9}[.)] )?/, "").split(sentenceEnd);
}

const wordsOf = (sentence: string) => sentence.replace(/`[^`]{1,200}`|\]\([^()]{1,300}\)/g, "x");
const isRejected = (sentence: string) => rejectingLabel.test(sentence) || past.test(wordsOf(sentence));

/** Whether all that stands under a heading or lead-in is banned or gone: "Never use:", "Removed commands". */
export function rejectsWhatFollows(leadIn: string): boolean {
  const last = (sentencesOf(leadIn.trim()).at(-1) as string).replace(/:$/, "");
  // A ban that names its object is complete, and what follows it is the alternative.
  const { banned } = splitBans(`${last} this`);
  return isRejected(last) || (banned.trim() !== "" && !banned.includes("`"));
}

/** The parts of a paragraph that speak of what is there. */
export function affirmedIn(paragraph: string): string {
  return (
    sentencesOf(paragraph)
      .filter((sentence) => !isRejected(sentence) && !aboutNaming.test(wordsOf(sentence)))
      // A ban ends with its clause, so a list of names, and names in brackets, are made part of that.
      .map((sentence) => sentence.replace(/(?<=`),(?= (?:n?or |and )?`)|(?:[:,] | \((?:e\.g\.,? )?)(?=`)/g, " "))
      .map((sentence) => splitBans(sentence.replace(doNot, "; $&")).affirmed)
      .join("\n")
  );
}
