import { maskCode, sentencesOf, wordCount } from "./plain-text.ts";
import { anyOf, isClause, isCondition, isDirective } from "./wording.ts";

// Whether a statement tells something of its own repository, or would hold in any.

const pathOrIdentifier =
  /`|\w\/(?!\w)|\w\/[\w-]+\/|(?<![\w.])\.[a-z]{2}|\w\w\.[a-z]{2,4}\b|[A-Za-z]_[A-Za-z]|\b[a-z]+[A-Z]|\w\(\)| --[a-z]/;
const toolOrStandard = anyOf(
  "p?npm|yarn|bun|deno|uv|pip|poetry|cargo|clippy|rustfmt|gofmt|gofumpt|eslint|prettier|biome|ruff|black|isort|flake8|mypy|pyright|" +
    "pytest|tox|jest|vitest|playwright|pre-commit|pep|rfc|semver|dco|utc|[jt]sdoc|conventional commits?|changelog|changesets?|" +
    "rebase|squash|force[- ]push|sign(?:ed|s|ing)?|tabs|spaces|semicolons|quotes|docstrings?|type (?:hints|annotations)",
);
const firm = anyOf(
  "never|always|must|shall|cannot|do(?:es)? not|(?:do|must|should)n['’]t|should not|not (?:allowed|accept\\w+|supposed)|" +
    "forbidden|banned|require[ds]?|every|each|(?:all|any) (?:new |public )*\\w+ (?:\\w+ ){0,3}(?:needs?|has|have|should)|instead of|rather than",
);
/** Qualities that nobody is against, and that no change can be checked for. */
const virtue = anyOf(
  "proper(?:ly)?|appropriate(?:ly)?|clean|clear(?:ly)?(?<!^clear)|clarity|simple|simplicity|readab\\w+|maintainab\\w+|meaningful|descriptive|thorough(?:ly)?|" +
    "comprehensive|careful(?:ly)?|seriously|sparingly|focused|atomic commits?|robust|elegant|efficient|idiomatic|quality|understand\\w*|self-documenting|" +
    "best practices?|good|well[- ]\\w+|relevant|(?:existing|established|surrounding) (?:code )?(?:patterns|conventions|style)|as \\w+ as possible|" +
    "(?:when|where|if|as) (?:needed|necessary|applicable)|leverage|consider|keep in mind",
);
const everyday = new RegExp(
  "^(?:a|an|the|and|or|for|to|of|in|on|with|that|it|if|when|is|are|be|you|your|our|any|all|still|please|sure|should|new|existing|not|" +
    "add|adding|write|update|make|ensure|verify|check|keep|follow|use|run|fix|fixing|include|provide|maintain|improve|pass|passes|break|work|" +
    "(?:test|change|feature|bug|doc|error|convention|guideline|guide|standard|pattern|commit|pr|issue|example|link|reference|case)s?|" +
    "code|coding|codebase|project|style|documentation|functionality|coverage|minimal|small|accompanying|corresponding|locally|manually|ideally|have)$",
);
const blurb =
  /^(?:\S+ ){1,4}(?:is|are) (?:an?|the) (?:\S+ ){0,7}(?:framework|library|tool(?:kit)?|platform|app(?:lication)?|assistant|server|router|client|sdk|cli|monorepo|project)\b|\b(?:powered by|first-class|seamless|extensive|next-generation)/i;
/** "Caching: Supports two stores" is a line of a feature list. */
const feature = /^(?:[^:.]{1,60}: )?(?:uses|supports|provides|has|includes|can)\b/i;

export const namesCode = (text: string) => pathOrIdentifier.test(text);

/** It names a command, a path, an identifier, a number, a tool or a standard. */
export function isSpecific(text: string): boolean {
  return namesCode(text) || /\d/.test(text.replace(/\(\d+\)/g, "")) || toolOrStandard.test(text);
}

/** It requires or forbids, where advice would leave a choice. */
export const isFirm = (text: string) => firm.test(maskCode(text));

/** Advice such as "Write tests" or "Keep the code clean". */
export function isPlatitude(text: string): boolean {
  if (isSpecific(text)) return false;
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  if (words.every((word) => everyday.test(word))) return true;
  // What follows the first clause is mostly its reason, and a reason may well name a virtue.
  const [order = ""] = text
    .replace(/^((?:\S+ ){1,4})[-–—] /, "$1")
    .split(/[.;] | [-–—] |(?=, )(?<!^(?:if|when|in|for)\b[^,]*), /i);
  return virtue.test(order) && !/\b(?:never|do not|don['’]t|no)\b/i.test(order);
}

/** It praises or sums up the product, as its home page would. */
export function isBlurb(text: string): boolean {
  const [opening = ""] = sentencesOf(text);
  if (isFirm(opening) || isDirective(text)) return false;
  return feature.test(opening) || (blurb.test(opening) && !text.includes("`"));
}

/** The words before the first colon, if they only name a topic or a condition. */
export function leadingLabelOf(text: string): string | undefined {
  const label = /^(?:[^:.`]|`[^`]*`|\.(?! )){1,100}: /.exec(text)?.[0];
  return label && wordCount(label) <= 8 ? label : undefined;
}

/** "Testing: Fixtures: Locations: …" is a table of contents, and no sentence. */
export function hasStackedLabels(text: string): boolean {
  const first = leadingLabelOf(text);
  if (!first || (isClause(first) && wordCount(first) > 3 && !isCondition(first) && !/^(?:test|build)\b/i.test(first)))
    return false;
  const rest = text.slice(first.length);
  const second = rest.startsWith("(1)") ? undefined : leadingLabelOf(rest);
  // "Before you push: Run the linter: `make lint`" has one label, and then an order.
  return second !== undefined && !(isClause(second) && /^[`(]/.test(rest.slice(second.length)));
}
