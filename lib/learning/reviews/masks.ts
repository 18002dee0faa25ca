/** Masks replace code, quotations and URLs by one word each while a comment is read, so that no pattern rewrites them. */
const anyMask = /(?:CODE|QUOTE|URL)\d+Z/g;
const literal = new RegExp(
  [
    "```[^`]{1,300}```|``(?:[^`]|`(?!`)){1,300}``|`[^`]{1,300}`",
    String.raw`(?<!\w)(?:"[^"]{1,120}"|“[^“”]{1,120}”|'[^'\s][^']{0,60}'(?!\w))`,
    String.raw`https?://[^\s<>)]{0,500}[^\s<>).,;:!?]`,
    String.raw`(?:CODE|QUOTE|URL)\d{1,9}Z`,
  ].join("|"),
  "g",
);

export class Masks {
  readonly #hidden = new Map<string, string>();

  hideLiterals(line: string): string {
    return line.replace(literal, (found) => this.hide(found));
  }

  hide(text: string): string {
    const kind = text.startsWith("`") ? "CODE" : text.startsWith("http") ? "URL" : "QUOTE";
    const mask = `${kind}${this.#hidden.size}Z`;
    this.#hidden.set(mask, text.replace(/^```([^`]+)```$/, "`$1`"));
    return mask;
  }

  reveal(text: string): string {
    return text.replace(anyMask, (mask) => this.#hidden.get(mask) ?? mask);
  }
}
