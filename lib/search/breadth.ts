import { splitTrail } from "../domain/statement.ts";
import { bans, negators } from "../text/negation.ts";
import { servesIntent, suitsIntent } from "./intent-terms.ts";
import { type Located, parentOf } from "./path-index.ts";

/** How surely a fact holds for the whole repository. Steps are wide, so that votes and verdicts only order each level. */
const Breadth = { local: 0, possible: 1, convention: 4, wide: 16, command: 64, routine: 256 } as const;

const document = /\.(?:mdx?|rst|txt|adoc)$/i;
/** Manifests and configuration, in the root or in a hidden folder. */
const setup = /^\.|^[^/]*(?:\.(?:json5?|jsonc|ya?ml|toml|ini|cfg|xml|lock|mod|gradle|kts)|\.config\.\w+|file)$/i;
const nameOrValue = /[`\d_]|\p{Ll}\p{Lu}|\w[./]\w/u;
const opensRule = new RegExp(String.raw`^(?:use|do|don.t|${[...negators, ...bans].join("|")})\b`, "i");

export function breadthOf(fact: Located & { isCommand?: boolean }): number {
  const { paths, globs, isCommand } = fact;
  if (globs.length > 0) return Breadth.local;
  const { rule } = splitTrail(fact.text);
  const isWide =
    paths.every((path) => setup.test(path) || document.test(path)) || new Set(paths.map(parentOf)).size > 1;
  if (servesIntent(rule)) return isWide ? Breadth.routine : Breadth.wide;
  if (isWide) return isCommand ? Breadth.command : Breadth.wide;
  if (suitsIntent(rule, ["reviewing", "writing", "debugging"]) || opensRule.test(rule)) return Breadth.convention;
  // What only describes a name or a value in one place comes when that file is opened.
  return nameOrValue.test(rule) ? Breadth.local : Breadth.possible;
}
