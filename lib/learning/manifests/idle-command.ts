const idleOption =
  / (?:--(?:no-?run|notest|[a-z]+-?only|co|list(?:-?(?:tests|envs|files|sessions))?|help|version|dry-?run|just-print|(?:show|print)-?(?:config|settings|files)|fixtures|markers|setup-plan|init|clear-?cache)|-list|-h|-DskipTests|-Dmaven\.test\.skip|-x test)(?:[ =]|$)/i;
const idleUse =
  /\b(?:nextest|vitest|pre-commit|golangci-lint|ruff|tox) (?:list|archive|show-config|config|version|help|clean|cache|autoupdate|init)\b|\b(?:cargo|go|npm|pnpm|yarn) help\b| -V$/;
const idleLetter: [program: RegExp, option: RegExp][] = [
  [/\bgo test\b/, / -[cn](?: |$)| -run[ =]['"]?(?:\^\$|none|xxx)/i],
  [/^(?:make|just|task) /, / -n(?: |$)/],
  [/\b(?:tox|nox)\b/, /(?<! --) -[la](?: |$)/],
];

/** Whether a command only compiles, lists or describes what it would otherwise run. */
export function isIdle(command: string): boolean {
  return (
    idleOption.test(command) ||
    idleUse.test(command) ||
    idleLetter.some(([program, option]) => program.test(command) && option.test(command))
  );
}
