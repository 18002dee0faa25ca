/** Users' text inside a comment on GitHub: a code span, in which nothing mentions, links or marks up. */
export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest: number, run) => Math.max(longest, run.length), 0);
  const ticks = "`".repeat(longestRun + 1);
  return `${ticks} ${line} ${ticks}`;
}
