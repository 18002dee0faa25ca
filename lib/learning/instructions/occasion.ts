import type { FrontMatter } from "../../formats/front-matter.ts";
import { restricts } from "../../formats/restrictions.ts";
import { plainMarkdown, sentencesOf } from "./plain-text.ts";

const MAX_DESCRIPTION_CHARACTERS = 1000;
const MAX_OCCASION_CHARACTERS = 100;

const condition =
  /\b(?:only|when|whenever|if|unless|before|after|during|while)\b(?!-)|(?<=^(?:use|apply)d? (?:(?:this|these) )?(?:rules? )?)(?:for|to|in|on)\b/i;
const request = /^(?:(?:only|always) )?(?:use|appl(?:y|ies)|follow|read|load)d? (?:(?:this|these) )?(?:rules? )?/i;

/**
 * What goes before each rule of a file that is loaded on request: the condition that its description states, or
 * nothing if that names a topic. Undefined if there is no telling, in a few words, when its rules hold.
 */
export function occasionOf({ loading, description }: FrontMatter): string | undefined {
  if (loading === "always") return "";
  if (loading === "manual" || description.length > MAX_DESCRIPTION_CHARACTERS) return undefined;
  const stated = sentencesOf(plainMarkdown(description)).filter((sentence) => condition.test(sentence));
  if (stated.length === 0) return "";
  const [sentence = ""] = stated;
  const start = condition.exec(sentence)?.index ?? 0;
  const before = sentence.slice(0, start);
  const rest = sentence.slice(start).replace(/[.:!]$/, "");
  // "Do not use unless…" and "For releases only" need their first words.
  const isWhole = restricts(before) || /^only$/i.test(rest) || before.endsWith("-");
  const words = isWhole ? before + rest : rest.replace(request, "Only ");
  if (stated.length > 1 || words.length > MAX_OCCASION_CHARACTERS) return undefined;
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}: `;
}
