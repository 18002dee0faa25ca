// Finds secrets that are assigned to a name in code, in settings or in a command-line option.

import type { SecretMatch, Threshold } from "./secret-match.ts";
import { fitsName, matchOf, type SecretName } from "./secret-names.ts";
import { isPolicyPassword, isScrambled, shapeOf, trimPunctuation } from "./secret-values.ts";

const operators = [
  // Name and value as two fields, as in Kubernetes or XML attributes.
  /,?\s{1,40}["']?value["']?[ \t]?[:=]/,
  /(?::[ \t]?[\w.|?]{1,30})?[ \t]{0,40}(?::=|=>|\??=(?!=))/,
  /[ \t]{0,40}:\*{0,2}(?: ?[|>]?-?\r?\n)?/,
  /(?:,| is| was| to| by)?[ \t]{1,4}(?=["'`])|[,(](?=["'])/,
  />(?=[^\s<]{1,200}<)/,
];
const assignment = new RegExp(
  String.raw`[\\"'\x60\]*]{0,4}(?:${operators.map(({ source }) => source).join("|")})[ \t]{0,40}`,
  "iy",
);
/** Where a space acts as the assignment: a command-line option, a Dockerfile, a netrc file. */
const spaceAssigns = /(?<=--[\w-]{1,60}|\b(?:ENV|ARG) \w{1,60}|\blogin \S{1,60}\s{1,9}password)[ \t]{1,9}(?=[^\s-])/y;

const quotedValue = /\\?(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}'|`[^`\n]{1,2000}`)/y;
const wholeWord = /[^\s"'`<=]\S*/y;
/** A value up to the next delimiter of a list, a query string or an expression. */
const firstItem = /[^\s"'`<>=,;&()[\]{}\\|]+=*/y;

function readAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.test(text) ? text.slice(index, pattern.lastIndex) : "";
}

/** Finds values after `=`, `:`, an option and similar operators. */
export function findAssigned(text: string, names: SecretName[], threshold: Threshold): SecretMatch[] {
  const matches: SecretMatch[] = [];
  // Keeps this linear: a name inside a word that was already read gets only its first item, or `a=b=c=…` would be
  // quadratic.
  let wordEnd = 0;
  let itemEnd = 0;
  for (const name of names) {
    if (name.end < itemEnd) continue;
    const operator = readAt(assignment, text, name.end) || readAt(spaceAssigns, text, name.end);
    // Here it is a part of an address, as in an ARN, a Redis key or a URL.
    const isAddress = operator === ":" && (text[name.start - 1] === ":" || text.startsWith("//", name.start - 2));
    if (!operator || (isAddress && threshold === "likely")) continue;
    const start = name.end + operator.length;
    const quoted = readAt(quotedValue, text, start);
    const word = quoted || start < wordEnd ? "" : readAt(wholeWord, text, start);
    const item = quoted ? "" : readAt(firstItem, text, start);
    wordEnd = Math.max(wordEnd, start + word.length);
    // An item may be the next name, as in `auth:\n  token: …`, so its last character is not consumed.
    itemEnd = start + item.length - 1;
    const match = quoted
      ? quotedSecret(name, operator, quoted, threshold)
      : ((threshold === "possible"
          ? anyBareValue(text, name, operator, word || text.slice(start, Math.min(wordEnd, start + 200)))
          : undefined) ?? bareSecret(text, name, start, word, item));
    if (!match) continue;
    matches.push(match);
    itemEnd = match.end;
  }
  return matches;
}

function quotedSecret(name: SecretName, operator: string, quoted: string, threshold: Threshold) {
  const quoteLength = quoted.startsWith("\\") ? 2 : 1;
  const value = quoted.slice(quoteLength, quoted.at(-2) === "\\" ? -2 : -1);
  if (value.length < (threshold === "likely" ? 6 : 4)) return undefined;
  const shape = shapeOf(value);
  const isAssigned = /[:=]/.test(operator);
  const isPossible =
    threshold === "possible" && (name.isSure || (isAssigned && value.length >= 8) || /^\s+$/.test(operator));
  const isSecret = isPossible ? shape !== "reference" : fitsName(name, value, shape);
  return isSecret ? matchOf(name, name.end + operator.length + quoteLength, value.length) : undefined;
}

const call = /^[A-Za-z_$][\w$.]*[([]/;

/** Unquoted, `e.x2Y` or `a1*b2` is code. */
const expression = /^[\w$]{1,12}\??\.[A-Za-z_$][\w$.]{0,15}$|^[!+-]?[\w$]{1,3}[?*+:][\w$.?:*+!-]{0,16}$/;

function bareSecret(text: string, name: SecretName, start: number, word: string, item: string) {
  if (name.expects === "nothing") return undefined;
  const whole = passwordWithSymbols(word, item);
  if (whole && fitsName(name, whole, shapeOf(whole))) return matchOf(name, start, whole.length);
  const value = trimPunctuation(item);
  const isCalled = text[start + item.length] === "(" || text[start + item.length] === "[";
  if (value.length < 6 || isCalled || !fitsName(name, value, shapeOf(value))) return undefined;
  return expression.test(value) && !hasSymbols(value) ? undefined : matchOf(name, start, value.length);
}

const hasSymbols = (value: string) => isPolicyPassword(value) || isScrambled(value);

/** A generated password may contain any symbol, so it may extend past the first delimiter. */
function passwordWithSymbols(word: string, item: string): string | undefined {
  if (word.length <= item.length) return undefined;
  const sample = word.slice(0, 200);
  const whole = trimPunctuation(sample.split(/[,;&][A-Za-z_ -]{3,30}=|<\//, 1)[0] ?? "");
  if (whole.length <= item.length || whole.length > 64 || !hasSymbols(whole)) return undefined;
  const isCode = /^\(|\.\w+[()]|[([][^()[\]]*[)\]][,;)]*$|&&|\|\||==|=>|["'`]\w|,\w+[:=]/.test(
    sample.slice(0, whole.length + 3),
  );
  return isCode ? undefined : whole;
}

/** Accepts even a plain word as the value, if the name is unambiguous. */
function anyBareValue(text: string, name: SecretName, operator: string, word: string): SecretMatch | undefined {
  const start = name.end + operator.length;
  const value = word.split("<", 1)[0] ?? "";
  const isSure = name.isSure || /^\s+$/.test(operator);
  const isCall = call.test(value) && !/\d/.test(value.slice(0, value.search(/[([]/)));
  if (!isSure || value.length < 4 || isCall || shapeOf(value) === "reference") return undefined;
  // In YAML, a passphrase goes on to the end of its line.
  const before = text.slice(Math.max(0, name.start - 60), name.start);
  const isYaml = operator.startsWith(":") && /^[ \t-]*$/.test(before.slice(before.lastIndexOf("\n") + 1));
  return matchOf(name, start, isYaml ? readAt(/[^\r\n]*/y, text, start).length : value.length);
}
