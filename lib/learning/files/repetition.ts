import type { Work } from "../../base/work.ts";
import { limits } from "../../domain/limits.ts";
import { statementKey } from "../../domain/statement.ts";
import { overlap } from "../../search/compare.ts";
import type { FileFact } from "./file-fact.ts";
import { codeSpansIn, maskCode, wordCount } from "./plain-text.ts";
import { isCommand } from "./shell-code.ts";
import { IN_REVIEW } from "./under-headings.ts";
import { anyOf } from "./wording.ts";

const MIN_RESTATED_OVERLAP = 0.3;
const MAX_BARE_WORDS = 16;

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

/**
 * Guides for reviewers make each point on manner several times, in other words. Rules for code are never compared so
 * loosely, since one word may be all that tells two apart.
 */
export function* withoutRestatedManners(facts: FileFact[]): Work<FileFact[]> {
  const seen: { text: string; globs: string[] }[] = [];
  const kept: FileFact[] = [];
  for (const fact of facts) {
    yield;
    const isManner =
      fact.text.startsWith(IN_REVIEW) &&
      /\b(?:assert|prescri\w+|remarks|repeat\w*|repetition|concise|per theme)\b/i.test(fact.text) &&
      !fact.text.includes("`");
    const statement = { text: fact.text.slice(IN_REVIEW.length), globs: fact.paths };
    if (!isManner || seen.every((other) => overlap(statement, other) < MIN_RESTATED_OVERLAP)) kept.push(fact);
    if (isManner) seen.push(statement);
  }
  return kept;
}

/** The commands that a text names, spelled alike: without `run` or the values of options. */
export function commandsNamedIn(text: string): string[] {
  const commands = codeSpansIn(text).filter(isCommand);
  // Beside a whole command, a lone word is only the program's name.
  return commands
    .filter((command) => command.includes(" ") || commands.length === 1)
    .map((command) => command.replace(/^(npm|pnpm|yarn) run /, "$1 ").replace(/(--[\w-]+)=\S+/g, "$1"));
}

/** It names a command and what that is for, but not when to run it. */
export function onlyNamesCommand(text: string): boolean {
  const saysWhen = anyOf("before|after|always|never|if|when|not|avoid|must|instead|only");
  return wordCount(text) <= MAX_BARE_WORDS && !saysWhen.test(maskCode(text));
}

/** Leaves out those that only name commands which an earlier fact, or one of the `stated`, has named. */
export function* withoutRepeatedCommands(facts: FileFact[], stated: FileFact[]): Work<FileFact[]> {
  const named = new Set<string>();
  const kept: FileFact[] = [];
  for (const [index, fact] of [...stated, ...facts].entries()) {
    yield;
    const commands = fact.paths.length > 0 ? [] : commandsNamedIn(fact.text);
    const isRepeat =
      commands.length > 0 && commands.every((command) => named.has(command)) && onlyNamesCommand(fact.text);
    if (index >= stated.length && !isRepeat) kept.push(fact);
    for (const command of commands) named.add(command);
  }
  return kept;
}
