import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type EditRequest, editedFields, editRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { audit } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { unexpired } from "../entities/open-scope.ts";
import {
  type Alongside,
  keepWording,
  type MemoryRow,
  refuseOtherRevision,
  withAuthor,
} from "../memories/memory-row.ts";
import { linkReplaced } from "../memories/replacements.ts";
import {
  type Author,
  openToChange,
  placeOfPreference,
  requirePreference,
  viewPreference,
  waitsForApproval,
  writePreferences,
} from "./preference.ts";
import { originsOf, quotesOf } from "./quotes.ts";
import type { Said } from "./store-preference.ts";

export async function editPreference(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const author = await openToChange(context, actor, id);
  const request = parseRequest(editRequest, input);
  guardMemory(request);
  const origins = await originsOf(context, request);
  const edited = await savePreferenceEdit(context, author, id, request, ({ citations }) => {
    const all = citations.map((_, position) => ({ type: "kept" as const, position }));
    return { quotes: quotesOf(context, request.citations ?? all, citations), origins };
  });
  return viewPreference(context, edited);
}

/** The request has passed the guard. An edit is no vote, so it leaves rank and expiry alone. */
export function savePreferenceEdit(
  context: Context,
  author: Author,
  id: string,
  request: EditRequest,
  saidFor: (current: MemoryRow) => Said,
  alongside?: Alongside<MemoryRow>,
): Promise<MemoryRow> {
  const { actor } = author;
  return writePreferences(context, actor.userId, async (tx) => {
    const current = await requirePreference(context, tx, actor, id);
    refuseOtherRevision(current, request.revision);
    const [text, globs] = [request.fact ?? current.text, request.paths ?? current.globs];
    const { scope, authorId, billingType, billingId } = current;
    const identity = { scope, authorId, billingType, billingId, statementKey: statementKey(text, globs) };
    const holder = await tx.memory.findFirst({ where: { ...identity, ...unexpired(context), id: { not: id } } });
    if (holder) {
      throw new IbidError(
        "invalid_request",
        `The preference ${holder.id} already says this. Delete one of the two instead.`,
      );
    }
    const { quotes, origins } = saidFor(current);
    if (request.replaces) await linkReplaced(context, tx, { scope, id: actor.userId }, id, request.replaces, true);
    const edited = (await tx.memory.update({
      where: { id },
      data: {
        text,
        globs,
        statementKey: identity.statementKey,
        state: waitsForApproval(author) ? "suggested" : undefined,
        subject: request.subject || undefined,
        reason: request.reason,
        citations: quotes,
        origins: [...new Set([...current.origins, ...origins])],
        sourceAgent: request.source?.agent,
        sourceModel: request.source?.model,
        sourceUrl: request.source?.url,
        version: { increment: 1 },
      },
      include: withAuthor,
    })) as MemoryRow;
    await keepWording(context, tx, current, text, actor.login);
    const [details, place] = [{ scope, fields: editedFields(request) }, await placeOfPreference(tx, current)];
    await audit(context, tx, actor, { action: "memory.edited", targets: [id], details, place });
    await alongside?.(tx, edited);
    return edited;
  });
}
