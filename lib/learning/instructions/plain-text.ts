const codeSpan = /(``[^\n]{1,300}?``|`[^`\n]{1,500}`)/g;
const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", nbsp: " ", quot: '"' };

/** Hides code spans from `change` as private-use characters, so that markup around them is still seen whole. */
export function outsideCode(text: string, change: (prose: string) => string): string {
  const spans: string[] = [];
  const hidden = text.replace(/[\ue000-\uf8ff]/g, "").replace(codeSpan, (span) => {
    return String.fromCharCode(0xe000 + spans.push(span) - 1);
  });
  return change(hidden).replace(/[\ue000-\uf8ff]/g, (mark) => spans[mark.charCodeAt(0) - 0xe000] ?? "");
}

/** Markdown without links, emphasis, comments or tags. Code spans stay. */
export function plainMarkdown(text: string): string {
  return outsideCode(text, (prose) =>
    prose
      .replace(
        /<!--.{0,1000}?(?:-->|$)|^\[[ xX]\] +|^\[![A-Z]+\]|^!!! \w+(?: "[^"]*")?|^:::.*|:::$|\[\^\w+\]|\{#[\w-]+\}/g,
        "",
      )
      .replace(/!\[[^[\]]{0,200}\]\([^()]{0,500}\)/g, "")
      .replace(/\[([^[\]]{1,200})\]\(((?:[^()]|\([^()]{0,99}\)){0,500})\)/g, (_, words, target) =>
        linked(words, target),
      )
      .replace(/(?<![\w\]])\[([^[\]]{1,200})\]\[[^[\]]{0,200}\]/g, "$1")
      .replace(/(?<![\w\]#])\[([\p{L}][\p{L}\d .-]{2,80})\](?![\w[])/gu, "$1")
      .replace(/<(https?:[^<>\s]{1,500})>/g, "$1")
      .replace(/<\/?(?:b|i|em|strong|br|kbd|sub|sup|details|summary) ?\/?>/g, "")
      .replace(/(?<![\w/*])(\*{1,3})(?=[^\s*/.])([^*]{1,500}?)(?<=[^\s/])\1(?![\w*])/g, "$2")
      .replace(/(?<![\w/*])\*\*(\.\w[^*]{0,200})\*\*(?![\w*])/g, "$1")
      .replace(/(?<![\w/])_(?=[^\s_])([^_]{1,300}?)(?<=\S)_(?![\w/])/g, "$1")
      .replace(/&(amp|lt|gt|nbsp|quot);/g, (_, name) => entities[name] ?? "")
      .replace(/\\([*_<>#[\]])/g, "$1")
      .replace(/\s+/g, " ")
      .trim(),
  );
}

/** A link to one of the repository's files is of no use without its path. */
function linked(words: string, target: string): string {
  const path = /^(?:\.?\/)?([\w.-]+(?:\/[\w.-]+)*\.\w+)(?:#.*)?$/.exec(target)?.[1];
  const isNamed = /[\ue000-\uf8ff]|\w[./]\w/.test(words);
  return path && !isNamed && !path.startsWith("..") ? `${words} (\`${path}\`)` : words;
}

/** Rewrites the roles, literals and references of reStructuredText as Markdown. */
export function plainRestructured(text: string): string {
  const markdown = text
    .replace(/``([^`]{1,500})``/g, "`$1`")
    .replace(/:(pep|rfc):`(\d+)`/gi, (_, series, number) => `${series.toUpperCase()} ${number}`)
    .replace(/:(?:ref|doc|term):`([^`<]{1,200})(?:<[^`]{1,200}>)?`/g, (_, words) => words.trim())
    .replace(/(?::\w{1,20}){1,2}:`~?([^`<]{1,200})(?:<[^`]{1,200}>)?`/g, (_, name) => `\`${name.trim()}\``)
    .replace(/(?<!\w)`(?=\S)([^`<]{1,200})(?:<[^`]{1,500}>)?`__?(?!\w)/g, (_, words) => words.trim());
  return outsideCode(plainMarkdown(markdown), (prose) => prose.replace(/(?<=[A-Za-z\d])_(?=[\s.,;:)]|$)/g, ""));
}

/** Each code span as the one word "CODE", so that no pattern for prose matches inside it. */
export function maskCode(text: string): string {
  return text.replace(codeSpan, "CODE");
}

export function codeSpansIn(text: string): string[] {
  return (text.match(codeSpan) ?? []).map((span) => span.replace(/^`+|(?<!`)`+$/g, "").trim());
}

export function asCode(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

/** Scripts without spaces count a word for every two characters. */
export function wordCount(text: string): number {
  const masked = maskCode(text);
  const unspaced = masked.match(/[\u0e00-\u0e7f\u3040-\u9fff]/g)?.length ?? 0;
  return masked.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length + Math.floor(unspaced / 2);
}

const sentenceEnd = /(?<=[.!?]["')]?)(?<!\b(?:e\.g|i\.e|vs|cf|incl|approx|\.)\.) (?=[\p{Lu}\ue000-\uf8ff])/gu;

export function sentencesOf(text: string): string[] {
  const marked = outsideCode(text, (prose) =>
    prose.replace(sentenceEnd, (space, at) =>
      /\([^()]*$/.test(prose.slice(Math.max(0, at - 200), at)) ? space : "\0",
    ),
  );
  return marked.split("\0");
}
