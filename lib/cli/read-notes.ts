import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { errorCodeOf, IbidError, isIbidError, SetupError } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import type { Workspace } from "../client/workspace.ts";
import { formatBytes, limits, tooLarge } from "../domain/limits.ts";
import { type ExportedNote, exportedNote } from "../domain/notes/requests.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { decodeFile } from "../formats/decode.ts";
import { claudeNameOf, claudeProjectOf, innerNoteFolders, isNoteFile, notePathOf } from "../formats/note-folder.ts";

export type NoteToImport = Omit<ExportedNote, "type" | "version">;

/** `source` is a file's name in its folder, or a line of an export. */
export type FoundNote = { source: string } & ({ read(): Promise<NoteToImport> } | { skipped: string });

interface Destination {
  repo?: string;
  me?: boolean;
  encoding?: string;
  workspace: Workspace | null;
  /** Throws for a file that must not leave the machine. */
  guardFile(file: string): void;
}

export function notesInFolder(named: string, destination: Destination): FoundNote[] {
  const { repo, me, workspace } = destination;
  const folder = realpathSync(innerNoteFolders.map((inner) => join(named, inner)).find(isOnlyPlace(named)) ?? named);
  const prefix = basename(folder) === "repo" && !me ? "repo/" : "";
  const files = filesIn(folder);
  const count = files.filter(isNoteFile).length;
  if (count === 0) throw new SetupError(`${named} has no Markdown notes.`);
  if (count > limits.notesPerPerson) throw tooLarge("The folder", `${limits.notesPerPerson} notes`, "Import a part.");

  const project = claudeProjectOf(folder);
  if (project && !repo && !me && project !== (workspace && claudeNameOf(workspace.root))) {
    throw new SetupError("These are Claude Code's notes on another project. Run this there, or add --repo or --me.");
  }
  // VS Code keeps a repository's notes in a folder named repo, and all the others are personal.
  const isVsCodes = /memory-tool.memories$/.test(folder) || files.some((file) => file.startsWith("repo/"));
  const isOfRepository = !me && (project || repo) && !isVsCodes;
  const repository = repo ?? workspace?.repository ?? undefined;
  return files.map((source): FoundNote => {
    const path = notePathOf(prefix + source, isOfRepository ? "repository" : "personal");
    if (!path) return { source, skipped: "It belongs to a past session." };
    if (!isNoteFile(source)) return { source, skipped: "It is not Markdown or text." };
    return { source, read: async () => ({ path, repository, text: readText(join(folder, source), destination) }) };
  });
}

/** A folder with notes of its own is taken as it is, even if one of its subfolders is called memory. */
function isOnlyPlace(named: string) {
  const hasOwnNotes = readdirSync(named).some(isNoteFile);
  return (inner: string) => !hasOwnNotes && existsSync(inner) && statSync(inner).isDirectory();
}

/** Without hidden files, and without following a link to a folder. */
function filesIn(folder: string, below = ""): string[] {
  return readdirSync(join(folder, below), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) => (entry.isDirectory() ? filesIn(folder, `${below}${entry.name}/`) : below + entry.name))
    .sort();
}

function readText(file: string, { guardFile, encoding }: Destination): string {
  try {
    guardFile(realpathSync(file));
    const stats = statSync(file);
    if (!stats.isFile()) throw new IbidError("invalid_request", "It is not a regular file.");
    // UTF-16 takes up to twice the room.
    if (stats.size > 2 * limits.noteBytes + 2) throw tooLarge("The note", formatBytes(limits.noteBytes), "Split it.");
    return decodeFile(readFileSync(file), encoding).text;
  } catch (error) {
    throw isIbidError(error) ? error : new IbidError("invalid_request", `It cannot be read: ${errorCodeOf(error)}.`);
  }
}

function isExportedNote(line: string): boolean {
  const record = orUndefined(() => JSON.parse(line));
  return record?.type === "note" && typeof record.path === "string";
}

/** Null for a file that is no export of notes. */
export function notesInExport(file: Buffer, encoding?: string): FoundNote[] | null {
  // A quick look first, since other files may have 50 MB. Without its zeros, UTF-16 reads as well.
  if (!/"type"\s*:\s*"note"/.test(file.toString("latin1", 0, 4 * limits.noteBytes).replaceAll("\0", ""))) return null;
  const lines = decodeFile(file, encoding).text.split("\n");
  if (!lines.some(isExportedNote)) return null;
  const freePathOf = pathChooser();
  return lines.flatMap((line, index): FoundNote[] => {
    if (line.trim() === "") return [];
    const source = `Line ${index + 1}`;
    try {
      const { type: _type, version: _version, ...note } = parseRequest(exportedNote, JSON.parse(line));
      const path = freePathOf(note);
      return [{ source, read: async () => ({ ...note, path }) }];
    } catch (error) {
      const cause = isIbidError(error) ? error.message : "It is not one whole JSON object.";
      throw new IbidError("invalid_request", `${source}: ${cause} Nothing was imported.`);
    }
  });
}

/**
 * An export of release 0.1.0 names no owners, so two entities' notes can have one path in it.
 * The later ones get a number, the same at each import, instead of being skipped.
 */
function pathChooser(): (note: NoteToImport) => string {
  const textsByPlace = new Map<string, string[]>();
  return ({ path, text, repository, session, billingEntity }) => {
    const place = JSON.stringify([path, repository, session, billingEntity]);
    const texts = textsByPlace.get(place) ?? [];
    if (!texts.includes(text)) texts.push(text);
    textsByPlace.set(place, texts);
    const number = texts.indexOf(text) + 1;
    const extension = extname(path);
    return number === 1 ? path : `${path.slice(0, path.length - extension.length)} (${number})${extension}`;
  };
}
