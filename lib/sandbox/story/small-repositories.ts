import type { Script } from "./script.ts";

interface OneFact extends Omit<Script, "chapters"> {
  about: string;
  title: string;
  path: string;
  line: string;
  author: string;
  text: string;
}

function withOneFact({ about, title, path, line, author, text, ...repository }: OneFact): Script {
  const comments = [{ by: author, text, on: { path, at: line } }];
  return {
    ...repository,
    chapters: [
      { by: repository.createdBy, title: "Add a README", write: { "README.md": `# ${repository.name}\n\n${about}\n` } },
      { by: author, title, write: { [path]: `${line}\n` }, pull: { branch: "settings", comments, merge: "squash" } },
    ],
  };
}

export const SMALL_REPOSITORIES = [
  withOneFact({
    owner: "acme-labs",
    name: "recommender",
    createdBy: "org-owner",
    about: "Experiments in suggesting products.",
    title: "Fix the random seed",
    path: "src/experiment.ts",
    line: "export const RANDOM_SEED = 42;",
    author: "org-owner",
    text: "Experiments use the random seed 42, so that runs can be compared",
  }),
  withOneFact({
    owner: "globex",
    name: "warehouse",
    createdBy: "globex-owner",
    about: "Tracks pallets from the dock to the shelf.",
    title: "Settle the unit of weight",
    path: "src/units.ts",
    line: 'export const WEIGHT_UNIT = "grams";',
    author: "two-orgs",
    text: "Every weight is stored in grams",
  }),
];
