/** Choices multiply, so the globs with braces share this many characters. Later choices match nothing. */
const MAX_CHARACTERS = 16 * 1024;
const MAX_RANGE = 256;

const innermost = /(?<!\\)\{(?:([^{},]*,[^{}]*)|(\d{1,9})\.\.(\d{1,9})|([a-z])\.\.([a-z]))\}/i;

/** The globs that `{a,b}`, `{1..3}` and `{a..c}` stand for. */
export function expandBraces(globs: readonly string[]): string[] {
  const share = MAX_CHARACTERS / globs.filter((glob) => glob.includes("{")).length;
  return globs.flatMap((glob) => expandOne(glob, share));
}

function expandOne(glob: string, characters: number): string[] {
  const expanded = new Set<string>();
  let left = characters;
  const expand = (text: string): void => {
    left -= text.length + 1;
    const braces = innermost.exec(text);
    if (!braces) expanded.add(text);
    else {
      for (const choice of choicesOf(braces)) {
        if (left <= 0) return;
        expand(text.slice(0, braces.index) + choice + text.slice(braces.index + braces[0].length));
      }
    }
  };
  expand(glob);
  return [...expanded];
}

function choicesOf([, list, first, last = "", firstLetter = "", lastLetter = ""]: RegExpExecArray): string[] {
  if (list !== undefined) return list.split(",");
  if (first === undefined)
    return range(firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)).map((code) => String.fromCharCode(code));
  // As in the shell, `{01..12}` keeps its zeros.
  const width = /^0\d/.test(first) ? first.length : 0;
  return range(Number(first), Number(last)).map((number) => `${number}`.padStart(width, "0"));
}

function range(first: number, last: number): number[] {
  const length = Math.min(MAX_RANGE, Math.abs(last - first) + 1);
  return Array.from({ length }, (_, offset) => Math.min(first, last) + offset);
}
