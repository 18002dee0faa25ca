// The classifier's features that mark a sentence as a remark on one change.
import { DO_NOT } from "../../text/negation.ts";
import { anyOf, identifier, imperative, PAST, pattern, VERB } from "./grammar.ts";
import { anywhere, type Cue, stated, written } from "./reading.ts";

const WE_EVER = String.raw`^(?:\S+ ){0,2}we(?:'ve| have| had|'re| are)? (?:\w+ly |just |still |almost )?(?:always|never|usually|often|tend to) (?:\w+ly |quite |even )?`;
/** Verbs for what happens to a team, as opposed to what it chooses. */
const MISHAP = anyOf(String.raw`
  forget forgetting miss overlook neglect struggle seem manage bother regret wonder argue complain hate love hope wish joke
  appreciate enjoy fight suffer hear waste spend\s(?:hours|ages|days|too) break\s(?:the\sbuild|ci|things|something)
  have\s(?:flaky|too|a\slot|lots|so) underestimate procrastinate learn notice know agree remember\s(?:to|how|wh\w+) fail\sto mess\sup screw\sup (?:end|wind)\sup mean\sto say\s(?:we|that\swe)
  trip\s(?:over|on|up) run\s(?:into|out) talk\sabout put\s(?:\w+\s)?off lose\strack (?:have|find)\s(?:the\s|enough\s)?(?:time|trouble|problems|issues|a\schance)
  get\s(?:around|round|to|confused|bitten|burned|burnt|stuck|lost|asked|complaints|questions|(?:\S+\s){1,3}(?:wrong|right))`);

export const remarkCues: Record<string, Cue> = {
  history: stated(-6, pattern`${WE_EVER}${PAST}\b`),
  lament: stated(-6, pattern`${WE_EVER}${MISHAP}\b`),
  plight: stated(-4, pattern`^we (?:${PAST}|struggle|suffer|keep \w+ing|have (?:a lot|lots|too|so))(?!\w| to\b)`),
  sighing: written(
    -4,
    pattern`^(?:sadly|unfortunately|somehow|ugh|sigh|funny)\b.* we (?:always|never)\b
      |\bwe (?:always|never)\b.{0,120}(?:, (?:sadly|unfortunately|alas)|\b(?:haha|lol|for some reason|the hard way))[.!]*$`,
  ),
  ownTaste: written(
    -0.75,
    pattern`\b(?:i(?:'d| would)? (?:\w+ )?(?:prefer|rather|like)|personal(?:ly)?|feels?|up to you|feel free)\b`,
  ),
  aboutOneThing: stated(
    -1,
    pattern`^(?:we |do not |don'?t |avoid )(?:never |always |don'?t |do not )?(?!(?:use|using|prefer|follow|run|edit|modify|commit|put|go|keep)\b)\w+ (?:the|an?) \S+(?: \S+){0,5} ?$`,
  ),
  diagnosis: written(
    -1,
    pattern`\bwe (?:never|always|${DO_NOT}|only)\b.{0,300}\b(?:so (?:it|this|the|we can|you can|remove|there|no)|even though|anyway|anywhere,|after \w+ing it)\b|\btwice\b|\bagain,`,
  ),
  oneInstance: stated(
    -0.6,
    pattern`\bthe (?:new|old|first|second|last|current|previous|same) \w|\b(?:two|three|both)\b|\binstead$`,
  ),
  notAlways: stated(-4, /(?:\bnot|n't) (?:always|necessarily)\b/i),
  definiteObject: stated(-0.5, pattern`^(?:${DO_NOT} )?${VERB} (?:the|an?|some|another|both)\b`),
  oneFix: stated(
    -0.5,
    /^(?:add|remove|move|rename|change|update|fix|revert|delete|drop|replace|extract|make|check|try)\b/i,
  ),
  proposal: written(
    -0.6,
    pattern`\b(?:could|would|might|maybe|perhaps|probably|consider|suggest\w*|wonder\w*|(?:we|you) (?:can|may)|'d)\b`,
  ),
  hypothetical: stated(
    -1,
    pattern`\bwe (?:would(?:n't)?|might|could)\b|\bconsider\b|\bshould(?:n't| not)? (?:have to|likely|be (?:good|fine|enough|ok))\b`,
  ),
  need: stated(
    -0.5,
    pattern`\b(?:we|you)(?:'ll| will| also| still| just| only| don'?t| do not)* (?:need|have to)\b|\bno need\b|\b(?:needed|unnecessary|unused|redundant|missing)\b`,
  ),
  observation: written(
    -0.5,
    pattern`\b(?:seems?|looks?|appears?|already|still|currently|now|recently|yet|anymore|today|actually|happens?|fine|guess|assume)\b`,
  ),
  past: stated(-0.6, pattern`\b(?:was|were|did|didn'?t|had|been|we've|we \w{2,}(?<!e)ed|previously|originally)\b`),
  behaviour: stated(
    -0.75,
    pattern`\b(?:always|never) (?:be )?(?:true|false|null|nil|empty|zero|called|used|reached|set|returns|gets?|hit|reach|happens?|fails?|runs|have|end up|CODE\d+Z$)`,
  ),
  temporary: written(
    -1.25,
    pattern`\b(?:for now|this (?:pr|case|time|one|change|release|patch|test)|follow[ -]?up|separate pr|for the moment|temporar(?:il)?y|later|now(?=[.!]*$)|until (?:ci|the|we|i|this)|before (?:we )?merg\w+)\b`,
  ),
  here: written(-0.35, /\bhere\b/i),
  askedOfHere: {
    prior: -0.75,
    test: ({ sentence, statement }) =>
      /\bhere\b(?! and)/i.test(sentence) && imperative.test(statement) && !/^(?:always|never)/i.test(statement),
  },
  firstPerson: written(-0.25, /\b(?:i|my|me)\b(?!\.)/i),
  question: written(-0.5, /\?/),
  questionNearby: anywhere(-0.15, /\?/),
  authorSpeaking: anywhere(
    -0.75,
    pattern`\b(?:i(?:'ve| have)? (?:just |also )?(?:added|changed|updated|removed|fixed|moved|made|used|tried|chose|kept|copied|went)|i(?:'ll| will)|good (?:catch|point)|you're right|makes sense)\b|^(?:done|fixed)\b`,
  ),
  manyNames: { prior: -0.25, test: ({ statement }) => statement.split(identifier).length > 3 },
  onlyNames: stated(-0.5, /^(?:\S+ ){1,2}(?:CODE|QUOTE)\d+Z(?: instead(?: of \S+)?)?$/),
  tail: { prior: -0.25, test: ({ isTail }) => isTail },
  reply: { prior: -0.75, test: ({ isReply }) => isReply },
};
