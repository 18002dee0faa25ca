import { countOfLines } from "./lines.ts";
import { byPath } from "./path.ts";

const LEVELS = 2;

/** Two levels of a folder, given all the notes below it. */
export function listFolder(folder: string, notes: { path: string; lines: number }[]): string {
  const entries = new Map<string, string>();
  const counts = new Map<string, number>();
  for (const { path, lines } of notes.toSorted(byPath)) {
    const segments = path.slice(folder.length + 1).split("/");
    for (let depth = 1; depth <= Math.min(LEVELS, segments.length - 1); depth++) {
      const inner = `${folder}/${segments.slice(0, depth).join("/")}/`;
      const count = (counts.get(inner) ?? 0) + 1;
      counts.set(inner, count);
      entries.set(inner, count === 1 ? "1 note" : `${count} notes`);
    }
    if (segments.length <= LEVELS) entries.set(path, countOfLines(lines));
  }
  const listed = [...entries].map(([path, size]) => `${path} (${size})`);
  return listed.length > 0 ? listed.join("\n") : `${folder} has no notes yet.`;
}
