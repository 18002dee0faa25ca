/** A line feed ends a line, so one at the end of the text starts no other. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

export function countOfLines(count: number): string {
  return count === 1 ? "1 line" : `${count} lines`;
}

/** The first lines that fit whole in so many characters, with their line feeds. */
export function linesThatFit(lines: string[], characters: number): string[] {
  let left = characters;
  const overflow = lines.findIndex((line) => {
    left -= line.length + 1;
    return left < 0;
  });
  return overflow === -1 ? lines : lines.slice(0, overflow);
}
