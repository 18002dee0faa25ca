// English negation. The constants in capitals are parts for regular expressions.
import { wordList } from "./words.ts";

/** Words that negate what follows them. */
export const negators = wordList("not no never cannot dont avoid avoids avoiding");

/** Participles that negate their subject: "default exports are forbidden". */
export const bans = wordList("forbidden prohibited disallowed banned avoided discouraged");

/** Opens a negative order. */
export const DO_NOT = "(?:do not|don'?t)";

/** Comes before the alternative that a sentence rejects. */
export const INSTEAD_OF = "(?:instead of|rather than)";

const negation = new RegExp(String.raw`\b(?:${[...negators, ...bans].join("|")})\b|n['’]t\b`, "i");

export function hasNegation(text: string): boolean {
  return negation.test(text);
}
