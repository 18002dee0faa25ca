// Replaces the words that point at the pull request with what they point at, and finds those that remain.

import { posix } from "node:path";
import { DO_NOT } from "../../text/negation.ts";
import { anyOf, everywhere, identifier, pattern, VERB } from "./grammar.ts";
import type { Masks } from "./masks.ts";
import { escapeGlob, packageFolder } from "./scope.ts";

export interface Surroundings {
  path: string;
  /** The sentence before, made plain. */
  previous: string;
  masks: Masks;
}

export interface Resolved {
  text: string;
  /** Set if the text now names the commented file or its folder. */
  glob?: string;
}

const GENERATED = String.raw`(?:an? )?(?:[\w]+[ -]?)?(?:generated|vendored|automated(?= file))\b`;
const thisFile = pattern`\bthis (?:\w+ )?file\b(?! (?:name|type|format|path|size))|^this(?= is ${GENERATED})|(?<=\b(?:edit|modify|change|touch) )(?:this|the (?:\w+ )?file)(?= (?:directly|by hand|manually))`;
const thisList = pattern`(?<=\b(?:of|in|to|keep) )this (list|enum)\b(?! of)`;
const thisFolder = pattern`\bthis (?:folder|directory|dir)\b`;
const thisPackage = pattern`\bthis (?:package|module|crate|service|app|library|layer)\b(?=$|[,;:]| (?:we|is|are|must|should|may|can|has|needs?|uses?|never|always|and|because|so|go|all|does|${VERB})\b)`;
const theseFiles = pattern`\bthese (?:\w+ ){0,2}files\b`;

function withPlace(text: string, { path, masks }: Surroundings): Resolved {
  const named = (place: string) => masks.hide(`\`${place}\``);
  if (path && thisFile.test(text)) return { text: text.replace(thisFile, named(path)), glob: escapeGlob(path) };
  if (path && thisList.test(text))
    return { text: text.replace(thisList, `the $1 in ${named(path)}`), glob: escapeGlob(path) };
  const folder = thisPackage.test(text) ? packageFolder(path) : posix.dirname(path);
  if (folder === ".") return { text };
  const pointer = [thisPackage, thisFolder].find((words) => words.test(text));
  if (pointer) return { text: text.replace(pointer, named(`${folder}/`)), glob: `${escapeGlob(folder)}/**` };
  const ending = posix.extname(path);
  if (!ending || !theseFiles.test(text)) return { text };
  return {
    text: text.replace(theseFiles, `the ${named(`${folder}/*${ending}`)} files`),
    glob: `${escapeGlob(folder)}/*${escapeGlob(ending)}`,
  };
}

const namesOneThing = pattern`^(?:use|avoid|(?:${DO_NOT}|never) (?:use|call)|why) (?:the )?(\S+?)(?: here)?(?: instead)?\??$`;

/** In "Use `logger`. We always use it for output", only one thing can be meant. */
function withAntecedent(text: string, previous: string): string {
  const name = namesOneThing.exec(previous)?.[1];
  if (!name || !identifier.test(name)) return text;
  return text.replace(
    /(?<=^we (?:\S+ ){0,2}(?:use|prefer|avoid|call|allow) )(?:it|that|this)\b(?=$|,| (?:for|in|instead|over|when)\b)/i,
    () => name,
  );
}

/** "Here" adds nothing to a rule, unless it is the place where something goes. */
const idleHere = everywhere(
  pattern`^here,? |(?<!\b(?:be|is|are|go|goes|belongs?|lives?|put|placed?|add(?:ed)?|defined?|declared?|listed|registered|done|see|in|from|like|as|not|only|except|but|it|them)) (?:around |in )?here(?: and (?:elsewhere|below|everywhere))?(?: too| as well)?\b(?!'s| is\b)`,
);

export function resolve(text: string, around: Surroundings): Resolved {
  const putsSomething = /\b(?:put|add|place|move|define|declare|keep|register)\b[^,;]{0,300} here\b/i.test(text);
  return withPlace(withAntecedent(putsSomething ? text : text.replace(idleHere, ""), around.previous), around);
}

const pointing = pattern`\b(?:this(?![.(]\w)|these|here|ditto|aforementioned|those(?! (?:that|which|who|with|are))
  |(?:above|below)(?! (?:the|a|an|each|every|its|their|all|\d+|CODE\d+Z)\b)|the (?:following|former|latter|other ones?|rest(?! of))|as follows|as such
  |that (?:one|case|part|line|file|function|method|approach|pattern|change)|lines? \d+|the same(?= *$| way$| for| thing)|your (?:change|pr|code|case|patch|branch)s?
  |(?:the )?other (?:prs?|tests|cases|places|files)|previous prs?|not the case|elsewhere in|(?<=^we (?:never|${DO_NOT}) (?:use|read|call|set|close|reach) )the \w+(?: anywhere)?$|my|me|i(?![./]\w))\b
  |^that\b(?! way)|\bthat(?:'s| is) (?:why|what|how)\b|\b(?:that|(?<!\w )there|do so)(?=$|[,?])|\b(?:do|does|did|doing|like|for|use|with|of|about|allow|avoid|want|need|support) that\b|\b(?:it|them) there\b|\bsuch (?!as)`;
const pronoun = /\b(?:it|they|them|ones?(?=$|,))\b/i;
/** A possessive with no noun before it. */
const ownerless = pattern`^(?:(?:we|you|always|never|${DO_NOT}|should|must) ){0,3}(?:${VERB} )?(?:its|their)\b`;
const emptyIt = everywhere(
  pattern`\bit(?:'s| is| would be)(?: \w+){0,3} ${anyOf("better best good fine ok okay safer easier preferable preferred recommended important necessary possible practice convention policy")} (?:to|that|if|against)\b|\bmakes? it (?:\w+ )?(?:easier|harder|easy|hard|clear|possible)\b`,
);

/** Whether a clause needs the pull request to be understood. A pronoun may lean on what the rule has already named. */
export function pointsOutside(clause: string, before: string): boolean {
  if (pointing.test(clause) || (before === "" && ownerless.test(clause))) return true;
  const text = clause.replace(emptyIt, "");
  const at = text.search(pronoun);
  if (at < 0) return false;
  const earlier = `${before} ${text.slice(0, at)}`.trim();
  const hasOwnClause =
    before !== "" || /\b(?:and|before|after|when|if|unless|until|where|so|that|without|once)\b/i.test(earlier);
  return !hasOwnClause || earlier.split(" ").length < 3;
}
