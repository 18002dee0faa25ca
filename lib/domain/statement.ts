import { sha256 } from "../base/keyring.ts";

const filler = new Set(["a", "an", "the", "please", "kindly", "simply", "basically", "actually", "really"]);
const preamble = /^(?:(?:please )?(?:note|remember|keep in mind)(?: that |[:,] )|fyi[:,]? )/;

/** Equal for two statements with the same words in order and the same globs, apart from case, punctuation and filler. */
export function statementKey(text: string, globs: readonly string[]): string {
  const sentence = text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();
  const tokens = sentence.replace(preamble, "").split(" ");
  const words = tokens
    // A last "a" is a name ("plan A"), not an article.
    .filter((token, index) => index === tokens.length - 1 || !filler.has(token.replace(/,$/, "")))
    .map(withoutPunctuation)
    .filter((word, index, all) => word !== "" && !(word === "please" && index === all.length - 1));
  return sha256(JSON.stringify([words, [...new Set(globs)].sort()]));
}

/** Symbols that belong to code stay: `==` is not `===`, and `.env` is not `env`. */
function withoutPunctuation(token: string): string {
  if (/^[.,;–—]$/.test(token)) return "";
  const bare = /[\p{L}\p{N}`]/u.test(token) ? token.replace(/[.,;:!?…。！？]+$/u, "") : token;
  return bare.replace(/^[`"“]+(?=.)|(?<=.)[`"”]+$/g, "").replace(/[，、；]/g, "");
}

const genericFileNames = new Set(["index", "main", "mod", "lib", "__init__", "page", "route"]);

/** A fact with no subject of its own is filed under the name of the code that it cites. */
export function defaultSubject(citedPath: string | undefined): string {
  const names = (citedPath ?? "").split("/").map((segment) => segment.replace(/(?<=.)\..*$/, "").toLowerCase());
  const name = names.findLast((candidate) => !genericFileNames.has(candidate)) || names.at(-1);
  return name ? [...name].slice(0, 80).join("") : "general";
}
