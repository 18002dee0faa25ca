import { z } from "zod";
import { type ErrorCode, isIbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import type { Note } from "../../db/generated/client.ts";
import type { Actor, PersonActor } from "../../domain/access.ts";
import type { Page } from "../../domain/memory.ts";
import { noteScopes, scopeOf } from "../../domain/notes/path.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { entityName, time } from "../../domain/responses.ts";
import { unlessUnavailable } from "../../github/failures.ts";
import { ruleOnPreferences, standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { billingEntityOf } from "../memories/memory-row.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { openRepository } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { briefNotes, inBriefingOrder } from "./brief-notes.ts";
import { unexpiredNotes } from "./notebook.ts";

const noteContent = z.object({
  path: z.string(),
  text: z.string(),
  revision: z.string(),
  repository: z.string().nullable(),
  session: z.string().nullable(),
  approved: z
    .object({ path: z.string(), text: z.string() })
    .optional()
    .describe("While an edit waits: what sessions start with."),
});

export const noteView = z.object({
  id: z.string(),
  scope: z.enum(noteScopes),
  content: noteContent.nullable().describe("Null while you cannot read its repository."),
  unavailable: z.literal(true).optional().describe("`content` is null only because GitHub did not answer."),
  lines: z.int(),
  shownLines: z.int().describe("How many of its lines an agent gets at the start of a session."),
  waiting: z.boolean().describe("It waits for your approval."),
  billingEntity: entityName,
  updatedAt: time,
  expiresAt: time.nullable(),
});

export type NoteView = z.output<typeof noteView>;

export const noteListRequest = pageRequest.extend({
  waiting: z.literal("true").optional().describe("Only those that wait for your approval."),
});

export function revisionOf({ path, text }: Note): string {
  return sha256(`${path}\n${text}`).slice(0, 16);
}

/** All of a person's notes in order, whoever owns them and whatever the policy. */
export async function ownNotes(context: Context, { userId }: PersonActor, waiting?: true) {
  const where = { userId, waiting, ...unexpiredNotes(context) };
  const select = { id: true, path: true, repositoryId: true };
  const notes = await context.db.note.findMany({ where, select, orderBy: { id: "asc" } });
  return notes.sort(inBriefingOrder);
}

/** Null where opening its repository is refused with one of these codes. */
export async function readNote(context: Context, actor: PersonActor, note: Note, ...hidden: ErrorCode[]) {
  try {
    const access = note.repositoryId ? await openRepository(context, actor, note.repositoryId, "recall") : null;
    const repository = access && fullName(access.repository);
    const { path, text, approvedPath, approvedText } = note;
    const approved = approvedPath === null ? undefined : { path: approvedPath, text: approvedText ?? "" };
    return { path, text, revision: revisionOf(note), repository, session: note.session || null, approved };
  } catch (error) {
    if (isIbidError(error, ...hidden)) return null;
    throw error;
  }
}

export async function listNotes(context: Context, asker: Actor, input: unknown): Promise<Page<NoteView>> {
  const actor = openOwnPreferences(asker);
  const { limit, cursor, waiting } = parseRequest(noteListRequest, input);
  const list = `notes ${actor.userId}`;
  const after = readCursor<string>(context, list, cursor);
  const all = await ownNotes(context, actor, waiting && true);
  // A path could be longer than a cursor may be. If the last note has gone, the list starts again.
  const rest = all.slice(all.findIndex(({ id }) => id === after) + 1).map(({ id }) => id);
  const ids = rest.slice(0, limit);
  const rows = await context.db.note.findMany({ where: { id: { in: ids } } });
  const shownOf = await shownLinesFor(context, actor);
  const contentOf = async (note: Note) => {
    const content = await unlessUnavailable(readNote(context, actor, note, "not_found"));
    return content === undefined ? ({ content: null, unavailable: true } as const) : { content };
  };
  const present = async (note: Note): Promise<NoteView> => ({
    id: note.id,
    scope: scopeOf(note.path),
    ...(await contentOf(note)),
    lines: note.lines,
    shownLines: shownOf(note),
    waiting: note.waiting,
    billingEntity: await billingEntityOf(context, { ...note, authorId: actor.userId, author: actor }),
    updatedAt: note.updatedAt.toISOString(),
    expiresAt: note.expiresAt?.toISOString() ?? null,
  });
  return {
    items: await Promise.all(rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)).map(present)),
    nextCursor: rest.length > limit ? writeCursor(context, list, ids.at(-1)) : null,
  };
}

/** Notes can be listed and deleted while GitHub is down, though nobody can then tell whose would be shown. */
async function shownLinesFor(context: Context, actor: PersonActor): Promise<(note: Note) => number> {
  const standing = await unlessUnavailable(standingOf(context, actor));
  const owner = standing && !ruleOnPreferences(standing, null).blocker ? standing.active : null;
  const briefing =
    standing && owner && (await briefNotes(context, { userId: actor.userId, owner }, standing.person.notesVersion));
  return ({ path, billingType, billingId, waiting }) => {
    const isActive = !waiting && billingType === owner?.type && billingId === owner.id;
    return (isActive && briefing?.files.find((file) => file.path === path)?.shown.length) || 0;
  };
}
