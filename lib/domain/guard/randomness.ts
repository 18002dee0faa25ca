/** For each letter, those that often follow it: 260 of the 676 pairs, which make up 97% of technical English. */
const followers = `a:bcdfgiklmnprstuvy b:aeilorsu c:acehiklorstu d:adeilorsu e:abcdefgilmnpqrstvwx f:aefilortuy
  g:aeghilnorsu h:aeiort i:abcdefglmnoprstvxz j:es k:eis l:adeilostuy m:abeimopsu n:acdefgiklnopstuv
  o:abcdfgiklmnoprstuvw p:aehiloprstu q:u r:acdefgiklmnorstuvy s:acehiklmopstuy t:acehilorstuy u:abcdegilmnprst v:aei
  w:aehinors x:ceipt y:inps z:e`;

const isUsualPair = new Uint8Array(32 * 32);
for (const entry of followers.split(/\s+/)) {
  for (const next of entry.slice(2)) isUsualPair[(entry.charCodeAt(0) & 31) * 32 + (next.charCodeAt(0) & 31)] = 1;
}

const isDigit = (code: number) => code >= 48 && code <= 57;
const isCapital = (code: number) => code >= 65 && code <= 90;
const isSmall = (code: number) => code >= 97 && code <= 122;
const isLetter = (code: number) => isSmall(code) || isCapital(code);

/** How unlikely this pair of adjacent characters is in an identifier, from 0 to 1. */
function oddness(first: number, second: number): number {
  if (isLetter(first) && isLetter(second)) {
    const isCamelCase = isSmall(first) && isCapital(second);
    return isCamelCase ? 0.8 : 1 - (isUsualPair[(first & 31) * 32 + (second & 31)] ?? 0);
  }
  return (isLetter(first) && isDigit(second)) || (isDigit(first) && isLetter(second)) ? 1 : 0;
}

/** Only this prefix is examined, so that the cost does not grow with the value. */
export const SAMPLE_CHARACTERS = 128;

/**
 * Whether the value looks randomly generated. Entropy is unreliable at these lengths, so this uses character pairs:
 * about one in seven is unusual in words and identifiers, and over half are in random text.
 */
export function isRandom(value: string): boolean {
  const length = Math.min(value.length, SAMPLE_CHARACTERS);
  let odd = 0;
  let pairs = 0;
  for (let index = 1; index < length; index++) {
    const first = value.charCodeAt(index - 1);
    const second = value.charCodeAt(index);
    // In a name a capital starts a word, and so has a small letter after it and at least two before it.
    const isShortWord = index >= 2 && isCapital(second) && isSmall(first) && isCapital(value.charCodeAt(index - 2));
    const isLoneCapital = index >= 2 && isCapital(second) && isCapital(first) && isSmall(value.charCodeAt(index - 2));
    odd += oddness(first, second) + (isShortWord || isLoneCapital ? 0.6 : 0);
    pairs += isDigit(first) && isDigit(second) ? 0.25 : 1;
  }
  return odd >= 3 && odd >= pairs * (length < 24 ? 0.42 : 0.36);
}
