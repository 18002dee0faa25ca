import type { Code } from "./outline.ts";
import { codeSpansIn } from "./plain-text.ts";

const shells = new Set(["", "sh", "bash", "zsh", "shell", "console", "fish", "text", "shellsession"]);
const PROGRAM =
  "npm|npx|pnpm|pnpx|yarn|bunx?|deno|node|make|just|task|mise|cargo|rustup|go|gofmt|gofumpt|golangci-lint|uvx?|poetry|pdm|hatch|pip3?|python[\\d.]*|pytest|tox|nox|ruff|" +
  "mypy|pyright|black|isort|flake8|bandit|pre-commit|prek|jest|vitest|eslint|prettier|biome|tsc|turbo|nx|git|gh|docker|mvn|gradle|dotnet|bundle|rake|mix|composer|swift|" +
  "cmake|ctest|bazel|cd|bash|sh|(?:\\./|scripts?/|bin/|hack/|tools/)[\\w./-]+";
const knownCommand = new RegExp(`^(?:[A-Z_][A-Z_\\d]*=\\S* )*(?:${PROGRAM})(?: |$)`);

export interface ShellLine {
  command: string;
  /** The comment beside it or right above it. */
  comment?: string;
  /** Comments further up that may speak of it too. */
  above: string[];
  start: number;
  end: number;
}

export function isCommand(text: string): boolean {
  return knownCommand.test(text);
}

export function namesCommand(text: string): boolean {
  return codeSpansIn(text).some(isCommand);
}

/** Undefined unless the block holds nothing but commands and comments. */
export function shellLinesOf({ language, lines, firstLine }: Code): ShellLine[] | undefined {
  if (!shells.has(language)) return undefined;
  const hasPrompts = lines.some((line) => line.startsWith("$ "));
  const isDeclared = language !== "" && language !== "text";
  const found: ShellLine[] = [];
  let comments: string[] = [];
  /** The latest comment that stood apart from any command, and the one that opened the latest group. */
  let banner = "";
  let opener = "";
  for (const [index, written] of lines.entries()) {
    const line = written.trim();
    const isOutput = hasPrompts && !line.startsWith("$ ");
    if (line.startsWith("#")) comments.push(line.replace(/^#+ */, ""));
    else if (line === "" || isOutput) [banner, comments] = [comments.join(" ") || banner, []];
    else {
      const [command = "", beside] = line.replace(/^\$ +/, "").split(/[ \t]# /);
      if (/\\$|[{(]$|<<|^[│├└]/.test(command) || !(isDeclared || hasPrompts || isCommand(command))) return undefined;
      const end = firstLine + index;
      const comment = beside?.trim() ?? (comments.join(" ") || undefined);
      opener = comments.join(" ") || opener;
      const above = [banner, opener].filter((words) => words !== "" && words !== comment);
      found.push({ command: command.trim(), comment, above, start: beside ? end : end - comments.length, end });
      comments = [];
    }
  }
  return found.length > 0 ? found : undefined;
}
