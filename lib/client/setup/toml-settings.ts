import { isDeepStrictEqual } from "node:util";
import { parse, TomlError } from "smol-toml";
import { orUndefined } from "../../base/or-undefined.ts";
import { type SettingsFile, UnusableFile } from "./settings-files.ts";

/** A table at the top level, empty if the file has none. */
export function readTable({ path, text }: SettingsFile, table: string): Record<string, unknown> {
  let found: unknown;
  try {
    found = structuredClone(parse(text, { integersAsBigInt: "asNeeded" })[table] ?? {});
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw new UnusableFile(path, error.line, `is not valid TOML (${cause})`);
  }
  if (typeof found === "object" && !Array.isArray(found)) return found as Record<string, unknown>;
  // Not linear: it reads only this person's own settings.
  const line = text.split("\n").findIndex((written) => new RegExp(`^[\\s["']*${table}\\b`).test(written)) + 1;
  throw new UnusableFile(path, line || null, `"${table}" must be a table`);
}

const pairsOf = (fields: object) => Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);

/** Replaces the fields of a table that `addTable` wrote, if they still stand as it wrote them. */
export function replaceTable(file: SettingsFile, table: string, name: string, former: object, fields: object): boolean {
  const { text, eol } = file;
  const section = (of: object) => [`[${table}.${name}]`, ...pairsOf(of)].join(eol);
  const inline = (of: object) => `${name} = { ${pairsOf(of).join(", ")} }`;
  if (!isDeepStrictEqual(readTable(file, table)[name], former)) return false;
  file.text = text.replace(section(former), section(fields)).replace(inline(former), inline(fields));
  return file.text !== text;
}

/** Sets a key of the top level, unless the file has it. Such keys must come before every table. */
export function addDefault(file: SettingsFile, key: string, value: number): void {
  if (key in parse(file.text, { integersAsBigInt: "asNeeded" })) return;
  // An editor finds a `#:schema` line only at the very top.
  file.text = file.text.replace(/^(?:#:.*\r?\n)*/, `$&${key} = ${value}${file.eol}${file.eol}`);
}

/** Inserts text, because serializing the document again would lose its comments. */
export function addTable(file: SettingsFile, table: string, name: string, fields: Record<string, unknown>): void {
  const { text, eol } = file;
  const pairs = pairsOf(fields);
  const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
  const appended = text + gap + [`[${table}.${name}]`, ...pairs, ""].join(eol);
  // A table that is written inline takes no section later on.
  // Not linear: it reads only this person's own settings.
  const inline = text.replace(
    new RegExp(`^[ \\t]*["']?${table}["']?[ \\t]*=[ \\t]*\\{(?=(\\s*\\})?)`, "m"),
    (opening, closing) => `${opening} ${name} = { ${pairs.join(", ")} }${closing ? " " : ","}`,
  );
  const entryIn = (text: string) => orUndefined(() => readTable({ ...file, text }, table)[name]);
  const edited = [appended, inline].find((candidate) => isDeepStrictEqual(entryIn(candidate), fields));
  if (!edited) throw new UnusableFile(file.path, null, `"${table}" is written in a way that Ibid cannot add to`);
  file.text = edited;
}
