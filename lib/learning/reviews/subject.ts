import { everywhere, pattern } from "./grammar.ts";

/** Keywords by subject. A tie goes to the earlier subject. */
const topics = Object.entries({
  "generated files": String.raw`\w*generated|vendored`,
  migrations: "migrations?",
  logging: "log(?:s|ged|ging|gers?)?|print(?:ln)?",
  security: String.raw`secrets?|tokens?|passwords?|credentials?|saniti[sz]\w+|injection|permissions?|security`,
  testing: String.raw`tests?|assert\w*|mocks?|fixtures?|snapshots?`,
  "error handling": "errors?|exceptions?|throw|panics?|unwrap|catch|raise",
  translation: String.raw`i18n|translat\w+|locali[sz]\w+`,
  configuration: String.raw`env|env_\w+|environment|config\w*|settings?|flags?`,
  imports: "imports?|imported|exports?",
  dependencies: String.raw`dependenc\w+|deps?|packages|lock ?files?|pin(?:ned)?|yarn|p?npm`,
  money: "money|amounts?|cents|prices?|currency",
  "dates and times": "dates?|timestamps?|utc|time ?zones?|datetime",
  links: "links?|urls?",
  naming: String.raw`names?|named|naming|prefix\w*|suffix\w*|(?:camel|snake|pascal|kebab|upper|lower)[ _-]?case|casing|abbreviations?|notation|underscores|dashes`,
  changelog: "changelog|changesets?|release notes",
  documentation: String.raw`docs?|document\w*|javadocs?|jsdoc|docstrings?|comments?|readme|guides?`,
  database: "database|sql|quer(?:y|ies)|transactions?|columns?|tables?",
  http: String.raw`http\w*|fetch|axios`,
  api: "apis?|endpoints?|routes?|handlers?|controllers?",
  concurrency: "threads?|async|await|locks?|mutex|goroutines?|promises?",
  types: String.raw`types?|casts?|enums?|interfaces?|null\w*|optionals?`,
  styling: "css|colou?rs?|theme|tailwind|styles",
  components: "components?|hooks?|props",
  ordering: String.raw`alphabetical\w*|sorted|order`,
  formatting: String.raw`indent\w*|braces|format\w*|spaces|tabs|quotes|semicolons`,
  "code style": "style|nested|early returns?|commented|ternar(?:y|ies)|ifs",
  "pull requests": "commits?|prs?|pull requests?|branch(?:es)?|rebase",
}).map(([topic, words]) => ({ topic, words: everywhere(pattern`\b(?:${words})\b`) }));

/** A word or two to file a rule under. */
export function subjectOf(fact: string): string {
  const counts = topics.map(({ words }) => fact.match(words)?.length ?? 0);
  const most = Math.max(...counts);
  return (most > 0 && topics[counts.indexOf(most)]?.topic) || "conventions";
}
