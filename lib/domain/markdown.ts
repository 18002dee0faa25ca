/** Users' text inside a comment on GitHub: a code span, in which nothing mentions, links or marks up. */
export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = "`".repeat(longestRun + 1);
  return `${ticks} ${line} ${ticks}`;
}
