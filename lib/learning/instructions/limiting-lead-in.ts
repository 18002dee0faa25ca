import { isWholeProhibition } from "../../formats/prohibitions.ts";
import { asksConsent, qualifies, restricts } from "../../formats/restrictions.ts";
import { sentencesOf, wordCount } from "./plain-text.ts";
import { isImperative, pointsForward } from "./wording.ts";

export const MAX_LABEL_WORDS = 8;

/** "Needs sign-off" and "We will not accept any of these." introduce a list, though they have no colon. */
export function announcesLimit(paragraph: string): boolean {
  const last = sentencesOf(paragraph).at(-1) ?? "";
  if (!qualifies(last)) return false;
  if (pointsForward(last) || /\b(?:any of this|of this (?:kind|sort|type))\b/i.test(last))
    return restricts(last) || /\bonly\b/i.test(last);
  if (isWholeProhibition(last)) return false;
  const isShort = wordCount(last) <= MAX_LABEL_WORDS;
  if (/[.!?]$/.test(last)) return isShort && asksConsent(last) && /(?:first|approval|sign-?off)\.$/i.test(last);
  return (
    !last.includes(": ") &&
    (asksConsent(last) || (isShort && (!isImperative(last) || /\b(?:only|avoid)\b/i.test(last))))
  );
}
