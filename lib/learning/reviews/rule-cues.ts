// The classifier's features that mark a sentence as a rule.
import { DO_NOT, INSTEAD_OF } from "../../text/negation.ts";
import { anyOf, declaration, HABIT, imperative, MODAL, PAST, pattern, VERB } from "./grammar.ts";
import { anywhere, type Cue, stated, written } from "./reading.ts";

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

export const ruleCues: Record<string, Cue> = {
  habitualWe: stated(1, habitualWe),
  practisingWe: stated(
    1,
    pattern`(?:${START}|^\S+ \S+ |, )(?:we|the project) (?:${USUALLY} |always |never |only |don'?t |do not )*${PRACTICE}s?\b(?! (?:it|that|them)\b)`,
  ),
  weDoNot: stated(0.35, pattern`${START}we ${DO_NOT} (?!need|have|know|care|seem|even|currently|yet)`),
  alwaysOrNever: stated(
    1.5,
    pattern`(?:${START}|[;,] )(?:we |you )?(?:should |must )?(?:always|never) (?!mind|know|an? |the |nice|good|great|happy|glad|fun|been|seen|heard|thought|true|false|${PAST}\b)\w`,
  ),
  modalAlways: stated(0.6, pattern`\b(?:should|must) (?:always|never|only)\b`),
  prohibition: stated(
    0.75,
    pattern`${START}(?:${DO_NOT}|avoid|no) (?!need|worr\w+|bother|yet|merge yet|tests? (?:for|show|cover|exercis)\w*|think|know|forget|see|understand|mind|idea|problem|longer|strong|reason|sure|way|big|point|changes?\b)`,
  ),
  preference: stated(
    0.75,
    pattern`${START}(?:prefer|favou?r)\b|\b(?:is|are) (?:\w+ )?(?:preferred|discouraged|banned|forbidden|reserved(?= for)|not allowed|not permitted|prohibited|mandatory)\b`,
  ),
  kindMust: stated(1.25, pattern`${KIND} (?:${USUALLY} )?${MODAL}\b`),
  kindDoes: stated(
    0.5,
    pattern`${KIND} (?:${USUALLY} |always |never |only )?(?:${HABIT}|are (?:always|never|only|\w+ed|kept|written))\b`,
  ),
  kindAlways: stated(0.6, pattern`${KIND} (?:are )?(?:always|never)\b`),
  alwaysDone: stated(
    1,
    pattern`^${OPEN_WORD}{1,3}(?:is|are) (?:always|never) (?!used|called|reached)(?:\w+ed|kept|written|sent) \w`,
  ),
  sharedMeans: stated(
    0.75,
    pattern`\buse (?:our|the (?:shared|common|standard|central)) .{0,300}\b(?:${INSTEAD_OF}|not|for)\b`,
  ),
  anyOneMust: stated(
    0.75,
    pattern`${START}(?:an?|every|each|any|all|new|no|only|anything|everything|nothing) (?:\S+ ){0,8}(?:${MODAL}|${HABIT})\b`,
  ),
  universal: stated(
    0.5,
    pattern`${START}(?:all|every|each|any)\b(?! (?:of|the|good)\b)|\b(?:for|in|on) (?:all|every|any) (?!of|the|case)|\b(?:everywhere|anywhere|whenever|(?:where(?:ver)?|when) possible)\b`,
  ),
  newThings: written(
    0.6,
    pattern`\b(?:(?:all|for|any|every) (?:net )?new|when (?:adding|writing|creating|introducing|changing|you add)|going forward|from now on|future (?:changes|prs|reference)|next time)\b|^new `,
  ),
  forAKind: stated(
    0.5,
    pattern`^(?:for|in) ${OPEN_WORD}{0,2}${PLURAL}\b|^(?:use|${DO_NOT}|never|always|avoid|prefer|we)\b.* (?:for|in) ${OPEN_WORD}{0,2}${PLURAL}\b`,
  ),
  kindAsObject: stated(0.5, pattern`^(?:(?:${DO_NOT}|never|always|only) )?${VERB} ${OPEN_WORD}{0,2}${PLURAL}\b`),
  declared: written(1.5, declaration),
  everyOneDoes: stated(0.75, pattern`^(?:every|each|all) (?:\S+ ){1,3}\w+ (?:its|their|itself|themselves)\b`),
  demandingWe: stated(1.5, pattern`^we (?:want|expect|require) (?:\S+ ){0,3}(?:all|every|each)\b`),
  plainOrder: stated(
    1,
    pattern`^(?:we )?(?:always|never) (?!mind|happy|glad|nice|good|great|fun\b|${PAST}\b|(?:get|have|see|hit|reach|need|know)\b)\w+ \S+ \S`,
  ),
  convention: written(1, CONVENTION),
  conventionNearby: anywhere(0.35, CONVENTION),
  inGeneral: written(0.6, pattern`\b(?:in general|${USUALLY})\b`),
  wholeRepository: written(
    0.75,
    pattern`\b(?:(?:in|across|throughout) (?:this|our|the) (?:whole |entire )?|^this )(?:repo(?:sitory)?|project|code ?base)\b`,
  ),
  wholeFolder: written(0.5, pattern`\b(?:in|under|from) this (?:package|folder|directory|module|crate|layer)\b`),
  contrast: stated(0.25, pattern`\b(?:instead|rather than|over)\b|, (?:not|never)\b`),
  exception: stated(0.35, /\b(?:unless|except)\b/i),
  styleTopic: stated(
    0.5,
    pattern`\b(?:alphabetical\w*|(?:camel|snake|pascal|kebab|sentence|title|upper|lower)[ _-]?cas\w+|indent\w*|imports|prefix\w*|suffix\w*|naming|braces|abbreviations|user-facing|commented[ -]out|hard-?cod\w+|magic numbers|pin(?:ned)?|style)\b`,
  ),
  generatedFile: written(
    1.25,
    pattern`(?:\bfiles?(?: \([^()]*\))? (?:is|are)|^(?:this is|it's|they're)|\b(?:as|since|because) (?:it's|it is|they are|they're)) (?:an? )?(?:\w+[ -]?)?(?:generated|vendored)\b|\b(?:edit|modify)\w* .{0,300}(?:by hand|manually|directly)`,
  ),
  onlyOneMay: stated(0.75, pattern`^only (?:\S+ ){1,4}(?:may|should|can|is allowed|are allowed)\b`),
  backed: { prior: 4, test: ({ isBacked }) => isBacked },
  imperative: stated(0, imperative),
};
