// What marks a sentence as a rule, or as a remark on one change.
import { anyOf, HABIT, identifier, imperative, MODAL, negation, pattern, VERB } from "./grammar.ts";

export interface Reading {
  /** As it was written, with its literals masked. */
  sentence: string;
  /** As it would be stored. */
  statement: string;
  next: string;
  whole: string;
  /** The next sentence says that this is how things are always done. */
  isBacked: boolean;
  isTail: boolean;
  isReply: boolean;
  position: number;
}

type Test = (reading: Reading) => boolean;

const stated =
  (words: RegExp): Test =>
  ({ statement }) =>
    words.test(statement);
const written =
  (words: RegExp): Test =>
  ({ sentence }) =>
    words.test(sentence);
const anywhere =
  (words: RegExp): Test =>
  ({ whole }) =>
    words.test(whole);

const PLURAL = String.raw`(?:(?!(?:this|is|was|has|as|does|its|us|yes|always|perhaps|unless|less|plus|seems|looks|needs|means|makes|status|yours|things|changes|results|users|callers|others|sometimes|towards|its|cases)\b)[a-z-]{2,}(?<![su])s|CODE\d+Zs|code|data|logic|documentation|text|everything|anything|money|state|input)`;
const START =
  "(?:^|^(?:in|for|on|when|if|inside) [^,]+, |^(?:in|for) (?:\\S+ ){1,3}(?=we )|^(?:usually|generally|typically|normally),? )";
const OPEN_WORD = String.raw`(?:(?!(?:the|we|you|it|if|that|there|both|some|other|two|three|and|but|so|to|an?|is|are|was|for|when|while|with|previous|current|existing)\b)\S+ )`;
const KIND = String.raw`${START}${OPEN_WORD}{0,3}${PLURAL}(?: (?:in|of|for|to|on|from|under|that|with|and) (?:\S+ ){0,3}\S+)?`;
const USUALLY = anyOf("usually generally typically normally conventionally consistently deliberately commonly");
const PRACTICE = anyOf(`
  use prefer avoid keep put follow write name prefix wrap allow accept require pin store treat favou?r commit import log
  throw raise mock edit include expose document list sort indent format declare define place mark rely squash stick validate inject do(?=\\sCODE)`);
const CONVENTION = pattern`\b(?:conventions?|conventional(?:ly)?|style ?guides?|guidelines?|(?:code|coding|house|our|project) (?:style|standards?)|(?:our|team|project|the) (?:policy|rule|practice)|(?:best|good|bad|standard|common) practice|idiomatic|rule of thumb|as a (?:general )?rule|standardi[sz]\w+|anti-?pattern)\b`;
const habitualWe = pattern`\bwe(?:'re| are)? (?:${USUALLY}|always|never|(?:try|tend|aim|like|strive|attempt) (?:not )?to|prefer|avoid|moving (?:away|to))\b`;
const wordCount = (text: string) => text.split(" ").length;

/** Each cue has the weight that training starts from and is drawn back to, so a rare one keeps its sense. */
const cues: Record<string, [prior: number, test: Test]> = {
  habitualWe: [2, stated(habitualWe)],
  practisingWe: [
    2,
    stated(
      pattern`(?:${START}|^\S+ \S+ |, )(?:we|the project) (?:${USUALLY} |always |never |only |don'?t |do not )*${PRACTICE}s?\b(?! (?:it|that|them)\b)`,
    ),
  ],
  weDoNot: [0.7, stated(pattern`${START}we (?:don'?t|do not) (?!need|have|know|care|seem|even|currently|yet)`)],
  alwaysOrNever: [
    3,
    stated(
      pattern`(?:${START}|[;,] )(?:we |you )?(?:should |must )?(?:always|never) (?!mind|an? |the |nice|good|great|happy|been|seen|heard|thought|true|false|\w+ed\b)\w`,
    ),
  ],
  modalAlways: [1.2, stated(pattern`\b(?:should|must) (?:always|never|only)\b`)],
  prohibition: [
    1.5,
    stated(
      pattern`${START}(?:do not|don'?t|avoid|no) (?!need|worr\w+|bother|yet|merge yet|tests? (?:for|show|cover|exercis)\w*|think|know|forget|see|understand|mind|idea|problem|longer|strong|reason|sure|way|big|point|changes?\b)`,
    ),
  ],
  preference: [
    1.5,
    stated(
      pattern`${START}(?:prefer|favou?r)\b|\b(?:is|are) (?:\w+ )?(?:preferred|discouraged|banned|forbidden|reserved|not allowed|not permitted|prohibited|mandatory)\b`,
    ),
  ],
  kindMust: [2.5, stated(pattern`${KIND} (?:${USUALLY} )?${MODAL}\b`)],
  kindDoes: [
    1,
    stated(
      pattern`${KIND} (?:${USUALLY} |always |never |only )?(?:${HABIT}|are (?:always|never|only|\w+ed|kept|written))\b`,
    ),
  ],
  kindAlways: [1.2, stated(pattern`${KIND} (?:are )?(?:always|never)\b`)],
  anyOneMust: [
    1.5,
    stated(
      pattern`${START}(?:an?|every|each|any|all|new|no|only|anything|everything|nothing) (?:\S+ ){0,8}(?:${MODAL}|${HABIT})\b`,
    ),
  ],
  universal: [
    1,
    stated(
      pattern`${START}(?:all|every|each|any)\b(?! (?:of|the|good)\b)|\b(?:for|in|on) (?:all|every|any) (?!of|the|case)|\b(?:everywhere|anywhere|whenever|(?:where(?:ver)?|when) possible)\b`,
    ),
  ],
  newThings: [
    1.2,
    written(
      pattern`\b(?:(?:all|for|any|every) (?:net )?new|when (?:adding|writing|creating|introducing|changing|you add)|going forward|from now on|future (?:changes|prs|reference)|next time)\b|^new `,
    ),
  ],
  forAKind: [
    1,
    stated(
      pattern`^(?:for|in) ${OPEN_WORD}{0,2}${PLURAL}\b|^(?:use|do not|don't|never|always|avoid|prefer|we)\b.* (?:for|in) ${OPEN_WORD}{0,2}${PLURAL}\b`,
    ),
  ],
  kindAsObject: [1, stated(pattern`^(?:(?:do not|don'?t|never|always|only) )?${VERB} ${OPEN_WORD}{0,2}${PLURAL}\b`)],
  must: [0.7, stated(/\bmust\b/i)],
  convention: [2, written(CONVENTION)],
  conventionNearby: [0.7, anywhere(CONVENTION)],
  inGeneral: [1.2, written(pattern`\b(?:in general|${USUALLY})\b`)],
  wholeRepository: [
    1.5,
    written(
      pattern`\b(?:(?:in|across|throughout) (?:this|our|the) (?:whole |entire )?|^this )(?:repo(?:sitory)?|project|code ?base)\b`,
    ),
  ],
  wholeFolder: [1, written(pattern`\b(?:in|under|from) this (?:package|folder|directory|module|crate|layer)\b`)],
  contrast: [0.5, stated(pattern`\b(?:instead|rather than|over)\b|, (?:not|never)\b`)],
  exception: [0.7, stated(/\b(?:unless|except)\b/i)],
  styleTopic: [
    1,
    stated(
      pattern`\b(?:alphabetical\w*|(?:camel|snake|pascal|kebab|sentence|title|upper|lower)[ _-]?cas\w+|indent\w*|imports|prefix\w*|suffix\w*|naming|braces|abbreviations|user-facing|commented[ -]out|hard-?cod\w+|magic numbers|pin(?:ned)?|style)\b`,
    ),
  ],
  generatedFile: [
    2.5,
    written(
      pattern`(?:\bfiles?(?: \([^()]*\))? (?:is|are)|^(?:this is|it's|they're)|\b(?:as|since|because) (?:it's|it is|they are|they're)) (?:an? )?(?:\w+[ -]?)?(?:generated|vendored)\b|\b(?:edit|modify)\w* .*(?:by hand|manually|directly)`,
    ),
  ],
  onlyOneMay: [1.5, stated(pattern`^only (?:\S+ ){1,4}(?:may|should|can|is allowed|are allowed)\b`)],
  backed: [4, ({ isBacked }) => isBacked],
  imperative: [0, stated(imperative)],
  negated: [0, stated(negation)],

  ownTaste: [
    -1.5,
    written(
      pattern`\b(?:i(?:'d| would)? (?:\w+ )?(?:prefer|rather|like)|personal(?:ly)?|feels?|up to you|feel free)\b`,
    ),
  ],
  aboutOneThing: [
    -2,
    stated(
      pattern`^(?:we |do not |don'?t |avoid )(?:never |always |don'?t |do not )?(?!(?:use|using|prefer|follow|run|edit|modify|commit|put|go|keep)\b)\w+ (?:the|an?) (?:\S+ ?){1,6}$`,
    ),
  ],
  unusedThing: [
    -5,
    stated(/^we (?:never|don'?t|do not) (?:\w+ )?(?:use|read|call|set|close|reach) the \w+(?: anywhere)?$/i),
  ],
  diagnosis: [
    -2,
    written(
      pattern`\bwe (?:never|always|don'?t|do not|only)\b.*\b(?:so (?:it|this|the|we can|you can|remove|there|no)|even though|anyway|anywhere,|after \w+ing it)\b|\btwice\b|\bagain,`,
    ),
  ],
  oneInstance: [
    -1.2,
    stated(pattern`\bthe (?:new|old|first|second|last|current|previous|same) \w|\b(?:two|three|both)\b|\binstead$`),
  ],
  reference: [-1, stated(/URL\d+Z|#\d+|\b\d{3,}\b/)],
  definiteSubject: [-1, stated(/^the (?!project)/i)],
  definiteObject: [-1, stated(pattern`^(?:(?:do not|don'?t) )?${VERB} (?:the|an?|some|another|both)\b`)],
  nameAsSubject: [-0.5, ({ statement }) => identifier.test(statement.split(" ", 1)[0] ?? "")],
  oneFix: [
    -1,
    stated(/^(?:add|remove|move|rename|change|update|fix|revert|delete|drop|replace|extract|make|check|try)\b/i),
  ],
  proposal: [
    -1.2,
    written(
      pattern`\b(?:could|would|might|maybe|perhaps|probably|consider|suggest\w*|wonder\w*|(?:we|you) (?:can|may)|'d)\b`,
    ),
  ],
  need: [
    -1,
    stated(
      pattern`\b(?:we|you)(?:'ll| will| also| still| just| only| don'?t| do not)* (?:need|have to)\b|\bno need\b|\b(?:needed|unnecessary|unused|redundant|missing)\b`,
    ),
  ],
  observation: [
    -1,
    written(
      pattern`\b(?:seems?|looks?|appears?|already|still|currently|now|recently|yet|anymore|today|actually|happens?|fine|guess|assume)\b`,
    ),
  ],
  past: [-1.2, stated(pattern`\b(?:was|were|did|didn'?t|had|been|we've|we \w{2,}(?<!e)ed|previously|originally)\b`)],
  prediction: [-1, stated(pattern`\b(?:will|won'?t|going to)\b|'ll\b`)],
  behaviour: [
    -1.5,
    stated(
      pattern`\b(?:always|never) (?:be )?(?:true|false|null|nil|empty|zero|called|used|reached|set|returns|gets?|hit|reach|happens?|fails?|runs|have|end up|CODE\d+Z$)`,
    ),
  ],
  temporary: [
    -2.5,
    written(
      pattern`\b(?:for now|this (?:pr|case|time|one|change|release|patch|test)|follow[ -]?up|separate pr|for the moment|temporar(?:il)?y|later|now(?=[.!]*$)|until (?:ci|the|we|i|this)|before (?:we )?merg\w+)\b`,
    ),
  ],
  supposing: [-1, stated(/^(?:if|since|because|as|once|given|with|without|there)\b/i)],
  deixis: [
    -0.7,
    written(/\b(?:this|these|those|that's|above|below)\b(?! (?:repo|project|code ?base|package|folder|directory))/i),
  ],
  here: [-0.7, written(/\bhere\b/i)],
  askedOfHere: [
    -1.5,
    ({ sentence, statement }) =>
      /\bhere\b(?! and)/i.test(sentence) && imperative.test(statement) && !/^(?:always|never)/i.test(statement),
  ],
  firstPerson: [-0.5, written(/\b(?:i|my|me)\b(?!\.)/i)],
  question: [-1, written(/\?/)],
  questionNearby: [-0.3, anywhere(/\?/)],
  authorSpeaking: [
    -1.5,
    anywhere(
      pattern`\b(?:i(?:'ve| have)? (?:just |also )?(?:added|changed|updated|removed|fixed|moved|made|used|tried|chose|kept|copied|went)|i(?:'ll| will)|good (?:catch|point)|you're right|makes sense)\b|^(?:done|fixed)\b`,
    ),
  ],
  leadsIntoCode: [-0.5, written(/:$/)],
  manyNames: [-0.5, ({ statement }) => statement.split(identifier).length > 3],
  onlyNames: [-1, stated(/^(?:\S+ ){1,2}(?:CODE|QUOTE)\d+Z(?: instead(?: of \S+)?)?$/)],
  tail: [-0.5, ({ isTail }) => isTail],
  reply: [-1.5, ({ isReply }) => isReply],
  late: [-0.5, ({ position }) => position > 1],
  longSentence: [-0.5, ({ statement }) => wordCount(statement) > 28],
  longComment: [-0.5, ({ whole }) => wordCount(whole) > 70],
};

const BIAS = "bias";
/** For a sentence that neither asks, forbids nor tells of a habit, whatever words it has. */
const DESCRIBES = "describes";
const ruleForms = `habitualWe practisingWe weDoNot alwaysOrNever prohibition preference kindDoes kindAlways anyOneMust
  generatedFile onlyOneMay backed imperative`.split(/\s+/);
const obliging = pattern`\b${MODAL}\b|, ${VERB}\b|\b(?:better|best|practice) to\b`;

export const priors: Record<string, number> = {
  [BIAS]: -2.5,
  [DESCRIBES]: -2.5,
  ...Object.fromEntries(Object.entries(cues).map(([name, [prior]]) => [name, prior])),
};

/** The names of the cues that fire, and the statement's words, each after "w:". */
export function cuesOf(reading: Reading): string[] {
  const fired = Object.keys(cues).filter((name) => cues[name]?.[1](reading));
  if (!ruleForms.some((form) => fired.includes(form)) && !obliging.test(reading.statement)) fired.push(DESCRIBES);
  const words = reading.statement.toLowerCase().match(/\b[a-z]+(?:'[a-z]+)?\b/g) ?? [];
  return [BIAS, ...fired, ...new Set(words.map((word) => `w:${word}`))];
}
