import { SECRET_MASK } from "../citation.ts";

// The edges keep out digits that are part of a hash, a UUID, a decimal or a longer number.
const cardCandidate = /(?<![\w.-])(?:\d{13,19}|\d{4}([ -])\d{4,6}\1\d{4,5}(?:\1\d{1,4})?)(?![\w-]|\.\d)/g;
const cardIssuer = /^(?:4\d{12}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:35|6[0245])\d{14})$/;
const socialSecurityNumber = /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}(?![\w-])/;
const nationalInsuranceNumber = /(?<![\w-])[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d{2} ?\d{2} ?\d{2} ?[A-D](?![\w-])/;
const residentIdCandidate = /(?<![\w.-])[1-8]\d{5}(?:19|20)\d{2}[01]\d[0-3]\d{4}[\dX](?![\w-])/g;

/** The kind of personal number in the text, if any. */
export function findPersonalData(text: string): string | undefined {
  if (text.match(cardCandidate)?.some(isCardNumber)) return "a payment card number";
  const nationalId =
    socialSecurityNumber.test(text) ||
    nationalInsuranceNumber.test(text) ||
    text.match(residentIdCandidate)?.some(passesResidentIdCheck);
  return nationalId ? "a national id number" : undefined;
}

export function maskPersonalData(text: string): string {
  return text
    .replace(cardCandidate, (card) => (isCardNumber(card) ? SECRET_MASK : card))
    .replace(residentIdCandidate, (id) => (passesResidentIdCheck(id) ? SECRET_MASK : id))
    .replace(new RegExp(socialSecurityNumber, "g"), SECRET_MASK)
    .replace(new RegExp(nationalInsuranceNumber, "g"), SECRET_MASK);
}

function isCardNumber(candidate: string): boolean {
  const digits = candidate.replace(/\D/g, "");
  return cardIssuer.test(digits) && passesLuhn(digits);
}

function passesLuhn(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, index) => {
    const value = Number(digit) * (index % 2 === 1 ? 2 : 1);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return sum % 10 === 0;
}

/** ISO 7064 MOD 11-2, as on China's identity cards. */
function passesResidentIdCheck(id: string): boolean {
  return [...id].reduce((sum, digit) => (sum * 2 + (digit === "X" ? 10 : Number(digit))) % 11, 0) === 1;
}
