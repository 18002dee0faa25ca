import { isBareProhibition } from "../../formats/prohibitions.ts";
import { qualifies, restricts } from "../../formats/restrictions.ts";
import type { Code, Passage } from "./outline.ts";
import { asCode } from "./plain-text.ts";
import { type ShellLine, shellLinesOf } from "./shell-code.ts";
import type { Statement } from "./statement.ts";
import { leansBack, pointsElsewhere } from "./wording.ts";

export const MAX_LIST_CHARACTERS = 700;
const MAX_LIST_ITEMS = 15;
const MAX_BARE_COMMANDS = 3;

/** "Never run this", which reads best with the command in it. */
const ban =
  /^((?:never|do not|don['’]t) (?:run|use))(?: (?:this|it)(?: command| one)?(?= (?:in|on|against|locally|without|unless)\b|[.!,;:]|$)|$)/i;

/** Steps, or items that are no sentences, as one statement. Part of a list would mislead, so it is all or nothing. */
export function listOf(items: Passage[], depth = 0): Statement | undefined {
  if (items.length === 0 || items.length > MAX_LIST_ITEMS || depth > 1) return undefined;
  const parts: string[] = [];
  let end = 0;
  for (const [index, { text, marker, items: below, code, range }] of items.entries()) {
    const inner = below.length > 0 ? listOf(below, depth + 1) : null;
    const commands = code && shellLinesOf(code)?.map(withReservation);
    const isUnfinished = text.endsWith(":") && !inner && !commands;
    if (text === "" || inner === undefined || isUnfinished || pointsElsewhere(text)) return undefined;
    const number = marker === "number" && `(${index + 1})`;
    const details = inner && `(${inner.text.replace(/\.$/, "")})`;
    parts.push([number, text.replace(/[.;,]$/, ""), commands?.join(", "), details].filter(Boolean).join(" "));
    end = Math.max(range.end, code && commands ? code.range.end : 0, inner?.ranges[0]?.end ?? 0);
  }
  const text = `${parts.join("; ")}.`;
  const start = items[0]?.range.start ?? end;
  return text.length > MAX_LIST_CHARACTERS ? undefined : { text, ranges: [{ start, end }] };
}

function withReservation({ command, comment = "", above }: ShellLine): string {
  const reservations = [...above, comment].filter(qualifies);
  return asCode(command) + (reservations.length > 0 ? ` (${reservations.join("; ")})` : "");
}

/** The commands of a block, each with the comment that says what it is for. */
export function commandListOf(code: Code): Statement[] {
  const lines = shellLinesOf(code) ?? [];
  // Wrong ways and numbered steps hold only beside each other.
  const isSample = (comment: string) => isBareProhibition(comment) && !ban.test(comment);
  if (lines.length === 0 || lines.some(({ comment = "" }) => isSample(comment) || /^\d/.test(comment))) return [];
  if (lines.length <= MAX_BARE_COMMANDS && lines.every(({ comment, above }) => !comment && !above.some(qualifies)))
    return [{ text: lines.map(({ command }) => asCode(command)).join(", "), ranges: [code.range] }];
  return lines.flatMap(({ command, comment, above, start, end }, index) => {
    const next = lines[index + 1];
    const goesOn = start < end && next && !next.comment && next.start === end + 1;
    if (
      !comment ||
      goesOn ||
      above.some(restricts) ||
      above.some((words) => /^(?:only|if|when|unless)\b|\bonly\W*$/i.test(words))
    )
      return [];
    if (ban.test(comment))
      return [{ text: comment.replace(ban, (_, order) => `${order} ${asCode(command)}`), ranges: [{ start, end }] }];
    if (leansBack(comment)) return [];
    const purpose = comment.replace(/[.:]$/, "").replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());
    return [{ text: `${purpose}: ${asCode(command)}`, ranges: [{ start, end }] }];
  });
}
