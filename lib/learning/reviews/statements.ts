// Cuts from a sentence the parts that can be read without the pull request.
import { DO_NOT, hasNegation, INSTEAD_OF } from "../../text/negation.ts";
import { finiteVerb, identifier, imperative, limiting, MODAL, pattern, VERB } from "./grammar.ts";
import { pointsOutside } from "./referents.ts";

interface Clause {
  /** The punctuation or word that ties it to the clause before. */
  joint: string;
  text: string;
}

const joints = pattern`(
  ,? (?:so(?: that)?|because|since|which|as(?= (?:it|they|this|these|we|that|you|i)\b)|and instead|and(?= (?:we|i|this|it'?s?|please|all)\b)|but|(?:e\.g\.|for example|like|similar to),?(?= ))[ ]
  |, (?:and |as )?|; |: | [-–—]{1,2} |—
)`;
const opensWithSetting = pattern`^(?:if|when(?:ever)?|for|in|on|as|since|because|to|before|after|once|unless|while|where|with|inside|within|${INSTEAD_OF}|given|now that|until)\b`;
const doubting = pattern`\b(?:not sure|wonder\w*|whether|not true|used to|no longer true|disagree|myth|wrong to|who says|said|says|claims?|kidding|let's say|an argument can)\b`;
const request = pattern`^(?:please |can |could |let'?s |you (?:can|could|may|might) |see\b|thanks|cc\b)`;
const fixRequest = pattern`^${VERB} (?:it|the|to|them)\b`;
const dangling = pattern`(?:\b(?:the|an?|of|like|as|be|is|are|use|and|or|e\.g\.|example|something|with|do|should|must|always|never|(?<! is | are )not|(?<!we |you )don't)|[,(])$`;
const lacksSubject = pattern`^(?:should|must|needs?|is|are|would|will|does|seems?|looks?|might|may|can|could|what|why|how|which|otherwise|instead(?! of)|then|or|because|same|that way|for (?:example|instance)|in other words|i\.e|e\.g|URL\d+Z|(?:never|always) (?:with|in|inside|on|by|as|from|via|through|an?|the)|only we|doesn't|not\b|til|lmk|suggests|no (?:need|because|value|particular|worries|idea|problem|reason|point)|don't have an?|put in|change to|you(?:'re| are)|we should (?:be able|consider))\b`;
const emptyWord = pattern`^(?:we|you|do|don'?t|not|no|never|always|should|must|be|is|are|the|an?|to|things?|stuff|little|bit|less|more|again|anymore)$`;
const reasonJoint = /\b(?:because|since|as|so|which) $/;
const ban = pattern`^(?:please )?(?:${DO_NOT}|avoid) `;
/** The writer's words about themselves put no limit on what follows. */
const aboutWriter = /^(?:oh|sorry|i|i'm|i've)\b/i;
const hasSubject = pattern`^(?:(?:ideally )?we|you|all|every|each|no|the project)\b|^(?:\S+ ){1,6}(?:${MODAL}|is|are)\b`;

function clausesOf(sentence: string): Clause[] {
  const clauses: Clause[] = [];
  const pieces = ["", ...sentence.split(joints)];
  for (let at = 0; at < pieces.length; at += 2) {
    const joint = pieces[at] ?? "";
    const text = pieces[at + 1] ?? "";
    const last = clauses.at(-1);
    if (last && last.text.lastIndexOf("(") > last.text.lastIndexOf(")")) last.text += joint + text;
    else clauses.push({ joint, text });
  }
  return clauses;
}

function withoutPointingAsides(text: string): string {
  return text.replace(/ ?\(([^()]*)\)/g, (aside, inner) =>
    !limiting.test(inner) &&
    !/\b(?:unless|except)\b/i.test(inner) &&
    (pointsOutside(inner, "") || /\?|^(?:as |which )?(?:we|you)\b/i.test(inner))
      ? ""
      : aside,
  );
}

/** "Don't do it again" and "keep the order" have too little in them to be followed. */
function saysSomething(text: string): boolean {
  const words = text.split(" ").filter((word) => /\w/.test(word) && !emptyWord.test(word));
  return (
    words.length > (imperative.test(text) && / the \w+$/.test(text) && !identifier.test(text) ? 2 : 1) ||
    (words.length === 1 && hasNegation(text) && /(?:Z|s|ing)$/.test(text))
  );
}

function isSentence(text: string, isDeclared: boolean): boolean {
  const parts = text.split(/, |: /);
  const main =
    opensWithSetting.test(text) && parts.length > 1 && !/^(?:in|for) [^,]* we /i.test(text) ? parts.slice(1) : [text];
  const hasVerb = main.some((part) => imperative.test(part) || finiteVerb.test(part) || /^no \S/i.test(part));
  const isBalanced = text.split("(").length === text.split(")").length && !text.includes("`");
  return (
    (hasVerb || (isDeclared && text.split(" ").length > 3)) &&
    isBalanced &&
    saysSomething(text) &&
    !dangling.test(text) &&
    !lacksSubject.test(text)
  );
}

/**
 * Joins the clauses from `start` on while they need no context. Undefined if that would drop a condition or an
 * exception.
 */
function runFrom(clauses: Clause[], start: number): string | undefined {
  let run = "";
  for (const [index, { joint, text }] of clauses.slice(start).entries()) {
    const isMain = index === 0 || (index === 1 && opensWithSetting.test(run));
    const breaksOff = start + index === clauses.length - 1 && reasonJoint.test(joint) && dangling.test(text);
    const isRemark = !isMain && (breaksOff || request.test(text) || (/\bso $/.test(joint) && fixRequest.test(text)));
    if (pointsOutside(text, run) || text.includes("?") || isRemark) {
      const rest = clauses.slice(start + index);
      // A "but" or an "if" within the reason limits the reason, and not the rule.
      const limitsRule = (later: Clause) => /\bbut $/.test(later.joint) || limiting.test(later.text);
      const losesLimit = rest.some(
        (later) => /\b(?:unless|except)\b/i.test(later.text) || (!reasonJoint.test(joint) && limitsRule(later)),
      );
      // In "never write tests like this", the likeness is the limit.
      const losesLikeness = /^ (?:like|similar to) $/.test(joint);
      // And in "do not repeat types which are given above", the "which" is.
      const losesKind = joint === " which " && /^(?:are|have|do)\b/.test(text);
      return isMain || losesLimit || losesLikeness || losesKind ? undefined : run;
    }
    run += index === 0 ? text : joint + text;
  }
  return run;
}

export interface Statement {
  text: string;
  /** Whether clauses before it were left out. */
  isTail: boolean;
}

/** The first run of clauses that can be understood alone. A sentence that calls itself a rule may have any verb. */
export function statementIn(sentence: string, isDeclared: boolean): Statement | undefined {
  const clauses = clausesOf(withoutPointingAsides(sentence.replace(/:$/, "")));
  for (const [start, clause] of clauses.entries()) {
    const before = clauses[start - 1];
    if (before && (opensWithSetting.test(before.text) || doubting.test(before.text))) return undefined;
    if (
      before &&
      !hasSubject.test(clause.text) &&
      !(start === 1 && aboutWriter.test(before.text) && ban.test(clause.text) && !/\band /.test(clause.joint)) &&
      !/^(?:always|never) |^(?:\S+ ){1,2}(?:always|never) /i.test(clause.text)
    )
      continue;
    if (/which|like|e\.g|example|similar|so that/.test(clause.joint)) continue;
    const text = runFrom(clauses, start)?.trim();
    if (text && isSentence(text, isDeclared && start === 0) && !doubting.test(text)) return { text, isTail: start > 0 };
  }
  return undefined;
}
