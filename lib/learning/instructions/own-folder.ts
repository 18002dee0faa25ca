import { outsideCode } from "./plain-text.ts";

const thisFolder = /\bthis (?:(?:sub-?)?(?:directory|folder)|dir|subtree|package|crate)\b/gi;
/** Only after these words is "here" a place among the files, and not one in the document or a link. */
const here = new RegExp(
  "\\b(?:(in|from|under|inside|outside)|(files?|code|modules?|components?|tests?|scripts?|packages?|functions?|classes|types|handlers?|" +
    "migrations?|dependencies|imports|changes|logic|(?:every|any|no)thing|work(?:ing)?|" +
    // After a name, as in "`a.md` (the rule lives here)", it is that name.
    "(?<![\\ue000-\\uf8ff][^.]{0,200})(?:lives?|belongs?|go(?:es)?))) here\\b(?!['’:\\]])",
  "gi",
);

/** A nested file's markup with its folder's name in place of "this folder" and "here". */
export function withFolderNamed(markup: string, folder: string): string {
  if (folder === "") return markup;
  const name = `\`${folder}/\``;
  return outsideCode(markup, (prose) =>
    prose
      .replace(thisFolder, () => name)
      .replace(here, (_, preposition, word) => `${preposition ?? `${word} in`} ${name}`),
  );
}
