/** A trailing line feed does not start another line. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

export function countOfLines(count: number): string {
  return count === 1 ? "1 line" : `${count} lines`;
}

/** The leading whole lines that fit in `characters`, counting their line feeds. */
export function linesThatFit(lines: string[], characters: number): string[] {
  let left = characters;
  const overflow = lines.findIndex((line) => {
    left -= line.length + 1;
    return left < 0;
  });
  return overflow === -1 ? lines : lines.slice(0, overflow);
}
