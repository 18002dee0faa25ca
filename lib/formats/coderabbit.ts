import { type Draft, malformed, type NamedRepository, requestOf } from "./record.ts";

const columns = {
  learning: "learning",
  learnings: "learning",
  repository: "repository",
  repositoryname: "repository",
  repo: "repository",
  file: "file",
  filepath: "file",
  url: "url",
  sourceurl: "url",
  startline: "startLine",
  endline: "endLine",
} as const;

export type Column = (typeof columns)[keyof typeof columns];
export type Learning = Partial<Record<Column, string>>;

/** Matches a header whatever its case, spacing and punctuation. */
export function columnOf(header: string): Column | undefined {
  const name = header.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return Object.hasOwn(columns, name) ? columns[name as keyof typeof columns] : undefined;
}

/** What people and databases write in a cell that has no value. */
const placeholder = /^(?:|[-–—]|#?n\/a|na|null|none|nan|\\n)$/i;

export function learningOf(cells: Learning): Draft {
  const cell = (column: Column) => {
    const value = cells[column]?.trim() ?? "";
    return placeholder.test(value) ? undefined : value;
  };
  const fact = cell("learning");
  const path = cell("file");
  const url = cell("url");
  const repository = cell("repository");
  if (!fact) throw malformed("The learning is empty. Write it, or remove the row.");
  if (/^#(?:NAME\?|VALUE!|REF!|ERROR!)$/.test(fact)) {
    throw malformed("A spreadsheet took the learning for a formula, and lost its text. Export the file again.");
  }
  const lineStart = lineNumber(cell("startLine"), "start");
  const lineEnd = lineNumber(cell("endLine"), "end");
  // A comment on one line has only an end. CodeRabbit writes 0:0 for a learning about no file.
  const lines = { lineStart: lineStart ?? lineEnd, lineEnd };
  const isGlob = path?.includes("*");
  const cited =
    lines.lineStart === undefined && /:\d+(?:-\d+)?$/.test(path ?? "") ? path : { type: "file", path, ...lines };
  return {
    scope: repository || url ? repositoryOf(repository, url) : undefined,
    request: requestOf({
      fact,
      citations: path && !isGlob ? [cited] : [],
      paths: isGlob ? [path] : undefined,
      source: { agent: "coderabbit", url },
    }),
  };
}

/** A spreadsheet may have written 1200 as 1,200, 1200.0 or 1.2E+03. Zero stands for none. */
function lineNumber(cell: string | undefined, which: string): number | undefined {
  if (cell === undefined) return undefined;
  const written = /^\d(?:\.\d+)?e\+?\d+$/i.test(cell) ? `${Number(cell)}` : cell;
  const digits = written.replace(/[.,]0{1,2}$/, "").replace(/[,.'’\s](?=\d{3}(?!\d))/g, "");
  if (!/^\d{1,9}$/.test(digits)) throw malformed(`The ${which} line must be a whole number.`);
  return Number(digits) || undefined;
}

/** The link to the pull request tells the owner where the cell does not. */
function repositoryOf(cell: string | undefined, url: string | undefined): NamedRepository | undefined {
  const [, linkedHost, linkedOwner, linkedName] =
    /^https?:\/\/([^/\s]+)\/([\w.-]+)\/([\w.-]+)\/(?:pull|issues|-\/merge_requests)\//.exec(url ?? "") ?? [];
  if (!cell) return linkedName ? { type: "repository", linkedHost, owner: linkedOwner, name: linkedName } : undefined;
  const [, host, owner, name] =
    /^(?:https?:\/\/([^/\s]+)\/)?(?:([\w.-]{1,100})\/)?([\w.-]{1,100}?)(?:\.git)?\/?$/.exec(cell) ?? [];
  if (!name) throw malformed("The repository must be written name or owner/name.");
  const isLinked = linkedName?.toLowerCase() === name.toLowerCase();
  return { type: "repository", host, name, ...(isLinked ? { linkedHost, owner: owner ?? linkedOwner } : { owner }) };
}
