import { outsideCode } from "./plain-text.ts";
import { isDirective } from "./wording.ts";

// Rules that a file still shows, but has taken back.

const GONE =
  "deprecated|obsolete|outdated|out of date|superseded|withdrawn|retired|archived|revoked|rescinded|repealed";
const VOID =
  "no longer (?:appl\\w+|valid|in (?:force|effect|use)|used|needed|required|enforced|followed|relevant|true|holds?)|" +
  "(?:not|n['’]t) (?:apply|applicable|followed|enforced|used) any ?more";
const RULES =
  "rules?|guidelines?|guidance|conventions?|instructions?|polic(?:y|ies)|workflows?|process|sections?|notes";
const PAST = `${GONE}|old|former|previous|legacy|removed|historical|disabled`;

const struck = /~~(?=\S)[^~]{1,2000}~~|<(del|s|strike)>[^<]{0,2000}<\/\1>/gi;
const voidLabel = new RegExp(
  `\\b(?:${VOID})\\b|^\\P{L}*(?:${GONE}|archive|removed|(?:${PAST}) (?:\\w+ )?(?:${RULES}))\\P{L}*(?:\\(|$)|` +
    `(?:[(\\[]|[-–—:] )(?:${GONE}|removed)(?:[)\\],;]|$| (?:since|in|by|as)\\b)|\\b(?:kept|only) for (?:history|historical)`,
  "iu",
);
const voidRule = new RegExp(
  `^\\P{L}*(?:${GONE})[:\\])]|[(\\[](?:${GONE}|${VOID})[)\\]]\\.?$|(?:\\b(?:this|that|rule)(?: is)?|[-–—.;]) (?:${VOID})\\.?$`,
  "iu",
);
const notice = new RegExp(
  `\\b(?:(?:this|these) (?:${RULES}|file|document)|(?:the following|everything below|the (?:${RULES}) below)(?: (?:${RULES}))?) ` +
    `(?:(?:is|are|has been|have been|do|does) )?(?:now )?(?:${GONE}|${VOID})\\b`,
  "i",
);

export const withoutStruck = (markup: string) => outsideCode(markup, (prose) => prose.replace(struck, ""));

/** What is left beside struck words is mostly a remark on them, unless it is a rule of its own. */
function isStruck(markup: string, text: string): boolean {
  const start = /^(?:\[.\] )?[^\p{L}`~<]{0,10}(?:~~|<(?:del|s|strike)>)/iu;
  return start.test(markup) && withoutStruck(markup) !== markup && !isDirective(text);
}

/** `text` is the plain form of `markup`. */
export const isWithdrawnHeading = (markup: string, text: string) => isStruck(markup, text) || voidLabel.test(text);

export function isWithdrawnPassage(markup: string, text: string): boolean {
  return isStruck(markup, text) || voidRule.test(text) || (text.endsWith(":") && voidLabel.test(text));
}

/** "This section no longer applies." */
export const withdrawsSection = (text: string) => notice.test(text);
