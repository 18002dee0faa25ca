import { randomNumbers } from "../support/random.ts";

const FACTS_PER_FILE = 25;
const VOCABULARY = 4000;
const SYLLABLES = "ba ce di fo gu ka le mi no pu ra se ti vo zu".split(" ");

const wordAt = (rank) =>
  `${[...(rank + 225).toString(15)].map((digit) => SYLLABLES[Number.parseInt(digit, 15)]).join("")}x`;

/**
 * Facts that each cite a line of code, and tasks about them. Words follow Zipf's law, as real ones do, so that a task
 * shares its common words with a good part of the facts. The last `spare` facts are left to be stored.
 */
export function corpus(count, spare) {
  const random = randomNumbers();
  const word = () => wordAt(Math.floor(VOCABULARY ** random()));
  const words = (length) => Array.from({ length }, word);
  const lines = {};
  const all = Array.from({ length: count }, (_, index) => {
    const file = Math.floor(index / FACTS_PER_FILE);
    const path = `src/${wordAt(file % 40)}/${wordAt(file)}.ts`;
    const [name, value] = [words(3), index % 97];
    lines[path] ??= [];
    const start = lines[path].push(`export const ${name.join("_").toUpperCase()} = ${value};`);
    const text = `The ${name.join(" ")} is ${value}, so that ${words(4).join(" ")} can ${words(5).join(" ")}`;
    return { text, name, path, range: { start, end: start } };
  });
  const tasks = Array.from({ length: spare }, () => {
    const { name, path } = all[Math.floor(random() * (count - spare))];
    const keyword = name.toSorted((a, b) => b.length - a.length)[0];
    return { query: `Change the ${name.join(" ")} when ${words(8).join(" ")}`, paths: [path], keyword };
  });
  const facts = all.map(({ name: _, ...fact }) => fact);
  const files = Object.fromEntries(Object.entries(lines).map(([path, code]) => [path, `${code.join("\n")}\n`]));
  return { files, facts: facts.slice(0, -spare), spareFacts: facts.slice(-spare), tasks };
}
