import { createHash } from "node:crypto";
import { raw } from "hono/html";

/** A browser finds `#L10` by itself, but not `#L10-L14`. */
const SOURCE = `
const [, first, last] = /^#L(\\d+)-L(\\d+)$/.exec(location.hash) ?? [];
for (const row of document.querySelectorAll(".code tr")) {
  row.classList.toggle("marked", row.rowIndex + 1 >= first && row.rowIndex < last);
}
document.querySelector(".marked")?.scrollIntoView({ block: "center" });
`;

export const MARK_LINES_SCRIPT = raw(`<script type="module">${SOURCE}</script>`);
export const MARK_LINES_HASH = `sha256-${createHash("sha256").update(SOURCE).digest("base64")}`;
