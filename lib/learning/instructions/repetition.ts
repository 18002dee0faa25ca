import type { Work } from "../../base/work.ts";
import { limits } from "../../domain/limits.ts";
import { statementKey } from "../../domain/statement.ts";
import type { FileFact } from "../file-fact.ts";
import { codeSpansIn, maskCode, wordCount } from "./plain-text.ts";
import { isCommand } from "./shell-code.ts";
import { leadingLabelOf } from "./substance.ts";
import { anyOf, isClause } from "./wording.ts";

const MAX_REPEAT_WORDS = 20;

/** Whatever its options, such a tool does one job. */
const CHECKER = "isort|black|flake8|mypy|pyright|bandit";
const checker = new RegExp(`(?:^|\\brun |\`)(${CHECKER})\\b`, "gi");
const occasion = anyOf("before|after|always|never|if(?! you (?:only )?want)|when|not|avoid|must|instead|first");
const plainPurpose =
  /\b(?:run(?:s|ning)?|use|execute|to|with|the|all|and|for|you|can|make sure|ensure|pass(?:es)?|on your machine|locally|project|code|full|suite|unit|commands?|framework|tests?|testing|build(?:ing)?|packages|lint(?:ers?|ing)?|format(?:ting)?|fix|types?|check(?:ing)?|typecheck|verify|CODE)\b/gi;

/** The same statement in a second place only adds that place. One that holds everywhere covers the same in a folder. */
export function* addEachOnce(facts: FileFact[], byStatement: Map<string, FileFact>): Work<void> {
  for (const fact of facts) {
    yield;
    const key = statementKey(fact.text, fact.paths);
    const known = byStatement.get(key) ?? byStatement.get(statementKey(fact.text, []));
    if (!known) byStatement.set(key, fact);
    else if (known.places.length + fact.places.length <= limits.citations) {
      const cited = new Set(known.places.map(({ path, range }) => `${path}:${range.start}`));
      known.places.push(...fact.places.filter(({ path, range }) => !cited.has(`${path}:${range.start}`)));
    }
  }
}

/** The commands that a text names, spelled alike: without `run`, versions or options that only change the output. */
function commandsNamedIn(text: string): string[] {
  const checkers = [...text.matchAll(checker)].map(([, name = ""]) => name.toLowerCase());
  const commands = codeSpansIn(text).filter((span) => isCommand(span) && !checkers.includes(span.split(" ")[0] ?? ""));
  // Beside a whole command, a lone word is only the program's name.
  const whole = commands.filter((command) => command.includes(" ") || commands.length === 1);
  const plain = whole.map((command) =>
    command.replace(/^(npm|pnpm|yarn) run /, "$1 ").replace(/ (?:-v+|-q|--verbose|-e(?: [\d.]+)?)(?= |$)/g, ""),
  );
  return [...checkers, ...plain];
}

/**
 * Leaves out a statement that adds nothing to what earlier ones said of its commands. What a manifest says always
 * stays, since an agent that loads an instruction file is not given that file's facts.
 */
export function* withoutRepeatedCommands(facts: FileFact[]): Work<FileFact[]> {
  const declared = new Set<string>();
  /** Whether the occasion for a command has been told too. */
  const explained = new Map<string, boolean>();
  const kept: FileFact[] = [];
  for (const fact of facts) {
    yield;
    const keys = commandsNamedIn(fact.text).map((command) => `${fact.paths}\n${command}`);
    if (fact.kind === "commands") {
      kept.push(fact);
      for (const key of keys) declared.add(key);
      continue;
    }
    const prose = maskCode(fact.text);
    // The label of a checklist is on each of its items, and so tells none of them apart.
    const item = prose.slice(leadingLabelOf(prose)?.length ?? 0);
    const own = isClause(item) ? item : prose;
    const isBrief = wordCount(own) <= MAX_REPEAT_WORDS && codeSpansIn(fact.text).every(isCommand);
    // What was written for agents goes only if it has next to no words of its own.
    const isBare =
      !occasion.test(prose) && (fact.kind === "contributing" || wordCount(prose.replace(plainPurpose, "")) <= 1);
    const isRestated = (key: string) =>
      fact.kind === "contributing" && explained.has(key) && (explained.get(key) || !occasion.test(own));
    const isKnown = (key: string) => (isBare && (declared.has(key) || explained.has(key))) || isRestated(key);
    if (keys.length > 0 && isBrief && keys.every(isKnown)) continue;
    kept.push(fact);
    for (const key of keys) explained.set(key, explained.get(key) || occasion.test(prose));
  }
  return kept;
}
