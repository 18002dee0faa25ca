import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errorCodeOf, SetupError } from "../../base/errors.ts";

const BOM = "\uFEFF";

export interface SettingsFile {
  /** Relative to the root of the working tree, or absolute for a person's own settings. */
  path: string;
  /** Without the BOM, and empty for a new file. Edits change only this, until `save`. */
  text: string;
  eol: string;
}

interface Opened extends SettingsFile {
  bom: string;
  original: string;
  mode: number | undefined;
}

/** The message starts with the file and line. It never quotes the content, which may hold keys. */
export class UnusableFile extends SetupError {
  constructor(path: string, line: number | null, problem: string) {
    super(`${path}${line === null ? "" : `:${line}`}: ${problem}.`);
  }
}

/** The agents' settings in one work tree. Edits stay in memory until `save`, so that one bad file stops them all. */
export class SettingsFiles {
  readonly #root: string;
  /** Keyed by real path, since people symlink one agent's file to another's. */
  readonly #opened = new Map<string, Opened>();

  constructor(root: string) {
    this.#root = fs.realpathSync(root);
  }

  has(path: string): boolean {
    return fs.existsSync(resolve(this.#root, path));
  }

  open(path: string): SettingsFile {
    try {
      const place = this.#placeOf(path);
      const file = this.#opened.get(place) ?? read(path, place);
      this.#opened.set(place, file);
      return file;
    } catch (error) {
      const code = errorCodeOf(error);
      throw code ? new UnusableFile(path, null, `cannot be read (${code})`) : error;
    }
  }

  /** Writes every temporary file before renaming any, so that a full disk leaves all of them unchanged. */
  save(): void {
    const changed = [...this.#opened].filter(([, file]) => file.text !== file.original);
    const drafts = new Map<string, string>();
    for (const [place, { path, bom, text, mode }] of changed) {
      try {
        const draft = `${place}.${randomUUID()}`;
        fs.mkdirSync(dirname(place), { recursive: true });
        drafts.set(draft, place);
        fs.writeFileSync(draft, bom + text, { flag: "wx", mode });
        if (mode !== undefined) fs.chmodSync(draft, mode);
      } catch (error) {
        for (const draft of drafts.keys()) fs.rmSync(draft, { force: true });
        throw new UnusableFile(path, null, `cannot be written (${errorCodeOf(error)}), so no file was changed`);
      }
    }
    for (const [draft, place] of drafts) fs.renameSync(draft, place);
  }

  /** Symlinks in a repository are untrusted: they could point at the user's own settings or into .git. */
  #placeOf(path: string): string {
    const place = followLinks(resolve(this.#root, path));
    if (place === null) throw new UnusableFile(path, null, "its path has a broken symbolic link");
    // A person's own settings are often links into a folder of dotfiles.
    if (isAbsolute(path)) return place;
    const steps = relative(this.#root, place).split(sep);
    if (steps[0] === ".." || steps.some((step) => step.toLowerCase() === ".git"))
      throw new UnusableFile(path, null, "its path has a symbolic link that leaves the work tree");
    return place;
  }
}

/** The real path, also of a file that does not exist yet. Null behind a broken symlink. */
function followLinks(path: string): string | null {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (fs.lstatSync(path, { throwIfNoEntry: false })) return null;
  const folder = followLinks(dirname(path));
  return folder && join(folder, basename(path));
}

function read(path: string, place: string): Opened {
  const stats = fs.statSync(place, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new UnusableFile(path, null, "is not a file");
  const bytes = stats ? fs.readFileSync(place) : Buffer.alloc(0);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UnusableFile(path, null, "is not saved as UTF-8");
  const whole = bytes.toString();
  const bom = whole.startsWith(BOM) ? BOM : "";
  const text = whole.slice(bom.length);
  return { path, text, eol: /\r?\n/.exec(text)?.[0] ?? "\n", bom, original: text, mode: stats && stats.mode & 0o7777 };
}
