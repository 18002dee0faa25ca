import { html } from "hono/html";
import { BOT } from "../model/accounts.ts";
import type { Comment, Pull, Repository, ReviewComment } from "../model/state.ts";
import { ANCHORS } from "../shapes/pulls.ts";
import type { Markup } from "./layout.ts";
import { commentText } from "./markdown.ts";

const REPLY_AWAITED_MS = 20_000;

export interface Entry extends Comment {
  anchor: string;
  where?: string;
}

function where({ path, original, current }: ReviewComment): string {
  if (!original.lines) return `on ${path}`;
  const { start, end } = current.lines ?? original.lines;
  return `on ${path}:${start}${end > start ? `-${end}` : ""}${current.lines ? "" : " (outdated)"}`;
}

/** Every kind of comment, oldest first: ids come from one counter. */
export function conversation({ reviews, reviewComments, issueComments }: Repository, pull: Pull): Entry[] {
  return [
    ...reviews.map((review) => ({ ...review, anchor: ANCHORS.review, where: "in a review" })),
    ...reviewComments.map((comment) => ({ ...comment, anchor: ANCHORS.reviewComment, where: where(comment) })),
    ...issueComments.map((comment) => ({ ...comment, anchor: ANCHORS.issueComment })),
  ]
    .filter(({ pullNumber }) => pullNumber === pull.number)
    .sort((one, other) => one.id - other.id);
}

export function awaitsReply(entries: Entry[]): boolean {
  const last = entries.at(-1);
  if (!last || last.author === BOT.login || !/^\s*\/ibid\b/m.test(last.body)) return false;
  return Date.now() - Date.parse(last.createdAt) < REPLY_AWAITED_MS;
}

export function entryView({ id, anchor, author, where, body }: Entry): Markup {
  return html`<article class="box" id="${anchor}${id}">
    <header><strong>${author}</strong> <span class="muted">${where}</span></header>
    ${commentText(body)}
  </article>`;
}
