// Takes the conversation out of a sentence: labels, greetings, hedges, politeness and pointers to further reading.
import { DO_NOT } from "../../text/negation.ts";
import { anyOf, everywhere, pattern, VERB } from "./grammar.ts";

const LABEL = anyOf(`
  nits? nit-?pick(?:ing|y)? minor style styling note nb suggestion optional question issue important reminder tip
  fyi btw ps non-?blocking blocking blocker convention rule todo small tiny super quick comment thought praise side enh critical major`);
const INTERJECTION = anyOf(`
  hi hey hello thanks thx sorry yes yeah yep yup no nope ok okay oh ah hmm+ well right again actually anyway lgtm
  additionally finally lastly first second secondly plus honestly personally ideally basically generally remember
  besides preferably obviously indeed`);

const REMARK = anyOf(`
  point thing note comment remark thought nit nitpick suggestion request observation reminder feedback ask aside tip`);

const openers = [
  pattern`^(?:(?:one|an?|another|some|two|my|general|small|minor|quick|last|final|broader)(?: [\w-]+){0,3} ${REMARK}s?
    (?: (?:for|about|on|to|from|before|though)\b[^:,]{0,30})?(?::| [-–—]|, but)|not (?:a blocker|blocking|a big deal)[,:]|for what it's worth,?|fwiw[,:]?) +`,
  pattern`^(?:it's|it is|we have) (?:an?|our|the) (?:\w+ )?(?:convention|rule|policy) (?:that|to) +|^make sure (?:that )?you (?=always|never)`,
  pattern`^\**[[(]${LABEL}(?:[ ,/-]+${LABEL})*[\])]\**:? *`,
  pattern`^(?:an? |one )?${LABEL}(?:[ /]${LABEL})*(?: ?\([^()]*\))?(?: ?[:,!]|\.+| [-–—](?= )) *`,
  pattern`^(?:nit|fyi|btw|imo|imho|afaik|iirc|tbh|also|and|but|so|however|please|pls|plz|afaict|plus|obviously|thus|therefore|hence|nowadays|ideally(?= we )|definitely|kindly|maybe|perhaps|just)\b(?![-.]\w)[ ,:]+`,
  pattern`^${INTERJECTION}(?: there| all| team| folks| a lot)?(?:[,!:]|\.+| [-–—]) +`,
  pattern`^(?:(?:good|valid|fair) (?:catch|point)|nice(?: work)?|looks good|thank you|thanks for [\w ]{1,30})(?:[,!]| [-–—]) +`,
  pattern`^(?:in general|around here|generally speaking|generally(?= we)|as a (?:general )?rule(?: of thumb|/\w+)?|by convention|per convention|in addition|by the way|in my opinion|as far as i know
    |for (?:future )?reference|for the future|in (?:the )?future|going forward|from now on|(?:for )?next time|as always|as usual|that said|that being said|heads[ -]up
    |(?:as )?an? (?:general |friendly |quick )?(?:reminder|note|heads[ -]up|fyi)(?: that)?|so you know|one more thing|in any case|in short|in particular|to summarize|here and (?:elsewhere|below|everywhere|hereafter)
    |as (?:discussed|mentioned|agreed|noted|said)(?: (?:above|before|earlier|offline|elsewhere))?|(?:the )?same (?:comment |thing )?(?:here|as above|as before)|ditto)\b[ ,:–—-]+`,
  pattern`^(?:(?:i )?(?:personally )?(?:think|believe|feels?(?: like)?)|i guess|i'm (?:pretty|fairly) sure|(?:note|remember|(?:keep|bear) in mind)(?= that| we))(?: that)?,? +`,
  pattern`^(?:(?:the|our) )?(?:general |team |project |house |usual )?(?:convention|rule|policy|practice|standard|style|guideline)(?: here| in this \w+)?(?: is (?:that|to)|(?: is)?:) +`,
  pattern`^(?:an?|another|one) (?:general )?(?:guideline|rule of thumb): +|^nit for (?:the )?future: +|^in other (?:places|files),? (?=we )`,
  pattern`^(?:(?:the|our) )?(?:contributing(?:\.md| guide)|(?:style ?guide|guidelines?)) (?:says?|states?)(?: that| to)? (?!nothing|otherwise|so\b)`,
  /^[,:;–—-]+ +/,
];

const REPOSITORY = String.raw`(?:this|our|the) (?:whole |entire )?(?:repo(?:sitory)?|project|code ?base|monorepo|team)(?![\w'-])(?= *(?:$|[,.;:!?)]|(?:we|you|is|are|should|must|and|so|because|all|always|never|use|instead|unless|except|for)\b))`;

const rewrites: [RegExp, string][] = [
  [
    pattern`^(?:can|could|would|will) (?:you|we) (?:please |pls |also |just |maybe )*(?=(?:not|always|never|${VERB})\b)(.*?)\?{0,20}$`,
    "$1",
  ],
  [pattern`^i ${DO_NOT} think (?:that )?(?:we|you) should (?:ever )?(?!be |ever )`, "do not "],
  [
    pattern`^(?:let'?s|let us|(?:you|we) should|you must|make sure(?: to)?|be sure|remember) (?:please |try to )?not (?!be |have (?!commented)\w+ed\b)(?:to )?`,
    "do not ",
  ],
  [pattern`^(?:you|we) shouldn'?t (?!have|need|be)`, "do not "],
  [pattern`^(?:let'?s|let us) (?:please |also |just )*`, ""],
  [
    pattern`^(?:you (?:should|must|need to|have to)|we should|(?:make sure|be sure|remember|don'?t forget) to) (?:probably |also |really )?(?=(?:always|never|only|${VERB})\b)`,
    "",
  ],
  [
    pattern`^(?:i(?:'d| would)? (?:generally |usually )?prefer|it(?:'s| is) (?:better|best|preferable)(?= to)) (?!if|that|we|you|it|this)`,
    "prefer ",
  ],
  [pattern`^((?:for|in|when) [^,]+, )(?:let'?s|you should) not `, "$1do not "],
  [pattern`^((?:for|in|when|to) [^,]+, )(?:let'?s|you should) (?=${VERB}\b)`, "$1"],
  [pattern`^not (?=${VERB}\b)`, "do not "],
  [pattern`^preferably (?=${VERB}\b)`, "prefer to "],
  [pattern`,? (?:for consistency|to be consistent) with (?:the )?(?:other|existing|rest of the) \w+[.!]*$`, ""],
  [pattern`^never,? ever `, "never "],
  [pattern`^dont `, "don't "],
  [pattern`^(?:this|our) (?:repo(?:sitory)?|code ?base|project)\b`, "the project"],
  [
    everywhere(
      pattern`(?:^| )(?:anywhere |everywhere )?(?:in|across|throughout|within|for|on) ${REPOSITORY}(?:(?<=^\w+ \w+ \w+),)?`,
    ),
    "",
  ],
  [everywhere(pattern`\bthis (?=(?:repo(?:sitory)?|code ?base|project)\b)`), "the "],
  [
    everywhere(
      pattern`(?:,(?= \S+(?: (?:think|believe)[.,!?]*)?$| (?:imo|i think|please),))? \(?(?:please|pls|imo|imho|afaik|iirc|btw|fyi|tbh|probably|i think|i believe|by convention|going forward|from now on|in (?:the )?future(?= *[.!]*$))\b\)?(?=[ ,.!?]|$)`,
    ),
    "",
  ],
  [pattern`,? (?:though|as well|too|thanks|thank you)[.!]*$`, ""],
  [pattern`\b(we (?:\w+ |don't )?)(?:also|really|actually) `, "$1"],
  [everywhere(pattern` ?\((?:see|cf|ref|like|as in|URL\d+Z)[^()]*\)`), ""],
  [
    pattern`[,:;]? (?:[-–—] )?(?:(?:see|per|as per|cf\.?|e\.g\.,?|like|as in)(?: also| here)?:? URL\d+Z[\s\S]*|(?<=[,:;–—-] )URL\d+Z[.!]?)$`,
    "",
  ],
  [pattern`,? see #\d+[.!]?$| for (?:the )?future changes\b`, ""],
  [pattern`,? \(?(?:e\.g\.?|i\.e\.?|for example|such as|something like|like so)[:.]?$`, ""],
  // "Like this" may be all that limits a rule ("never write tests like this"), so it goes only where the kind is named.
  [pattern`((?:\bnew \w+|commented[ -]out(?: code)?)) like (?:this|that|these)\b`, "$1"],
];

const knownTag = pattern`^@${anyOf(`
  param returns? throws since deprecated override nullable nonnull notnull test bean autowired inject transactional
  ts-ignore ts-expect-error todo link see author import apply media property staticmethod classmethod dataclass internal`)}$`;

/** A name after "@" is a person, unless the code or the words around it show an annotation or a package. */
function withoutMentions(sentence: string, hunk: string): string | undefined {
  const marked = sentence.replace(/(?<![\w/])@[\w-]+(?![\w/(-]|\.\w| (?:tag|annotation|decorator))/g, (name) =>
    knownTag.test(name) || hunk.includes(name) ? name : "\0",
  );
  const bare = marked
    .replace(/^(?:(?:hi|hey|hello|thanks|cc) )?(?:\0[ ,:!]*)+(?! ?(?:should|must|is|and)\b)/i, "")
    .replace(/,? ?\(?\b(?:as|like) \0 (?:said|says|mentioned|noted|suggested|pointed out)\)?,?/i, "")
    .replace(/(?:,| \(?\/?cc:?)(?: \0)+\)?(?=[.!?]*$)/i, "");
  return bare.includes("\0") ? undefined : bare.trim();
}

function withoutOpeners(sentence: string): string {
  const shorter = openers.reduce((text, opener) => text.replace(opener, ""), sentence);
  return shorter === sentence ? sentence : withoutOpeners(shorter);
}

/** Undefined if the sentence is about a person. */
export function plainSentence(sentence: string, hunk: string): string | undefined {
  const bare = withoutMentions(withoutOpeners(sentence.replace(/^\(([^()]+)\)\.?$/, "$1")), hunk);
  if (bare === undefined) return undefined;
  const rewritten = rewrites.reduce((text, [from, to]) => text.replace(from, to).trim(), withoutOpeners(bare));
  return withoutOpeners(rewritten).replace(/(?:[ ,;!…]|\.(?<!\betc\.)){1,100}$/, "");
}
