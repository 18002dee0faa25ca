import type { Rule } from "../../formats/rules/read-rules.ts";

const MAX_PARTS = 40;

const plain = (text: string) =>
  text
    .replace(/\[([^\]]{1,300})\]\([^()]{0,500}\)/g, "$1")
    .replace(/```\w{0,20}\n|\n\s{0,20}```/g, " ")
    .replace(/\*\*|(?<![\w`*/.])\*(?=\w)|(?<=\w)\*(?![\w`*])|^\s{0,20}(?:>|\[[ x]\]) /gm, "");

/**
 * How release 0.1.0 may have worded the facts that it took from a block. Of a deleted fact only the hash of its words
 * is left, so a deletion can be told only by trying these.
 */
export function releasedWordingsOf({ trail, text }: Rule): string[] {
  const [own = "", ...children] = plain(text)
    .split(/\n\s{0,40}(?:[-*+]|\d{1,3}[.)]) /)
    .slice(0, MAX_PARTS);
  const sentences = own.split(/(?<=[.!?])\s+/).slice(0, 8);
  const runs = sentences.flatMap((_, from) =>
    sentences.slice(from).map((__, count) => sentences.slice(from, from + count + 1).join(" ")),
  );
  const wholes = [[own, ...children].join(" "), ...runs, ...children, ...children.map((child) => `${own} ${child}`)];
  const labels = trail.slice(-3).map((part) => plain(part).replace(/^[^\p{L}`]{1,12}/u, ""));
  const prefixes = [
    "",
    ...labels,
    labels.slice(-2).join(" "),
    ...labels.map((label) => label.split(/(?<=[.!?])\s+/).at(-1)),
  ];
  return [...new Set(prefixes.flatMap((prefix) => wholes.map((whole) => `${prefix} ${whole}`)))];
}
