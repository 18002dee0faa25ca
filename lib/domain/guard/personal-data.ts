import type { SecretMatch } from "./secret-match.ts";

// The lookarounds exclude digits that are part of a hash, a UUID, a decimal or a longer number.
const cardCandidate = /(?<![\w.-])(?:\d{13,19}|\d{4}([ -])\d{4,6}\1\d{4,5}(?:\1\d{1,4})?)(?![\w-]|\.\d)/g;
const cardIssuer = /^(?:4\d{12}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:35|6[0245])\d{14})$/;
const socialSecurityNumber = /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}(?![\w-])/g;
const nationalInsuranceNumber = /(?<![\w-])[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d{2} ?\d{2} ?\d{2} ?[A-D](?![\w-])/g;
const residentIdCandidate = /(?<![\w.-])[1-8]\d{5}(?:19|20)\d{2}[01]\d[0-3]\d{4}[\dX](?![\w-])/g;

const formats: [kind: string, pattern: RegExp, isReal: (found: string, before: string) => boolean][] = [
  ["a payment card number", cardCandidate, isCardNumber],
  ["a national id number", socialSecurityNumber, () => true],
  ["a national id number", nationalInsuranceNumber, () => true],
  ["a national id number", residentIdCandidate, passesResidentIdCheck],
];

/** Finds payment card and national id numbers, in order. */
export function findPersonalData(text: string): SecretMatch[] {
  return formats
    .flatMap(([kind, pattern, isReal]) =>
      [...text.matchAll(pattern)]
        .filter(({ 0: found, index }) => isReal(found, text.slice(Math.max(0, index - 60), index)))
        .map(({ 0: found, index }) => ({ kind, start: index, end: index + found.length })),
    )
    .sort((a, b) => a.start - b.start);
}

/** One number in ten passes the Luhn check by chance, so the preceding words count too. */
const otherNumbers =
  /\b(?:ports?|[up]?ids?|timestamps?|epoch|sizes|widths|codes|years|offsets|seeds?|bytes|versions)\b/i;
const payment = /card|visa|amex|\bpan\b|\bcc\b|pay|billing|charge/i;

function isCardNumber(candidate: string, before: string): boolean {
  const digits = candidate.replace(/\D/g, "");
  if (!cardIssuer.test(digits) || !passesLuhn(digits) || isTestCard(digits)) return false;
  return payment.test(before) || !otherNumbers.test(before);
}

/** The test numbers that payment providers publish and that show no pattern. */
const irregularTestCards = new Set(
  `378282246310005 371449635398431 378734493671000 30569309025904 38520000023237 36227206271667 3056930009020004
  6011000990139424 3566002020360505 2223003122003222 5555341244441115 4005519200000004`.split(/\s+/),
);

/** Test numbers are made to be remembered: they have a run of one digit, or repeat with a short period. */
function isTestCard(digits: string): boolean {
  if (irregularTestCards.has(digits) || /^40000|(\d)\1{4}/.test(digits)) return true;
  return [1, 2, 3, 4].some((period) => {
    let repeats = 0;
    for (let index = period; index < digits.length; index++)
      repeats += Number(digits[index] === digits[index - period]);
    return repeats >= (digits.length - period) / 2;
  });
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
