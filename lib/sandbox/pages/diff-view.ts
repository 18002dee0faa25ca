import { html } from "hono/html";
import { type ChangedFile, type DiffRow, diffRows } from "../git/diff.ts";
import type { Markup } from "./layout.ts";

const MOST_FILES = 50;
const MOST_ROWS = 2000;
const CONTEXT_ROWS = 8;
const ROW_CLASSES: Record<string, string> = { "+": "added", "-": "removed" };

function rowsNearChanges(rows: DiffRow[]): Markup[] {
  const isShown = (index: number) =>
    rows.slice(Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1).some(({ sign }) => sign !== " ");
  return rows.flatMap(({ sign, text, LEFT, RIGHT }, index) => {
    if (!isShown(index))
      return index > 0 && isShown(index - 1) ? html`<tr><td colspan="3" class="muted">…</td></tr>` : [];
    return html`<tr class="${ROW_CLASSES[sign]}"><td class="number">${LEFT}</td><td class="number">${RIGHT}</td><td>${sign} ${text}</td></tr>`;
  });
}

function leftOut(count: number, what: string): Markup | undefined {
  return count > 0 ? html`<p class="muted">${count} more ${what} are not shown.</p>` : undefined;
}

export async function diffView(gitDir: string, files: ChangedFile[]): Promise<Markup> {
  const boxes: Markup[] = [];
  for (const file of files.slice(0, MOST_FILES)) {
    const rows = rowsNearChanges(await diffRows(gitDir, file));
    const listing = html`<div class="listing"><table class="code">${rows.slice(0, MOST_ROWS)}</table></div>`;
    boxes.push(html`<section class="box">
      <h3>${file.oldPath !== file.path && `${file.oldPath} → `}${file.path}</h3>
      ${rows.length > 0 ? listing : html`<p class="muted">No lines of text changed.</p>`}
      ${leftOut(rows.length - MOST_ROWS, "lines")}
    </section>`);
  }
  return html`${boxes}${leftOut(files.length - MOST_FILES, "files")}`;
}
