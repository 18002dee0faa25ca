import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import type { Context } from "../context.ts";
import { confirmFact } from "../facts/confirm-fact.ts";
import { deleteFact } from "../facts/delete-facts.ts";
import { deleteFactWordings } from "../facts/earlier-wordings.ts";
import { editFact } from "../facts/edit-fact.ts";
import { getFact } from "../facts/get-fact.ts";
import { rejectFact } from "../facts/reject-fact.ts";
import { voteOnFact } from "../facts/vote-on-fact.ts";
import { fullId } from "../memories/short-ids.ts";
import { confirmPreference, rejectPreference, voteOnPreference } from "../preferences/decide-preference.ts";
import { deletePreference } from "../preferences/delete-preferences.ts";
import { deletePreferenceWordings, editPreference } from "../preferences/edit-preference.ts";
import { getPreference } from "../preferences/list-preferences.ts";

type ById<Result> = (context: Context, actor: Actor, id: string, input?: unknown) => Promise<Result>;

/**
 * Routes by id serve facts and preferences. Each operation authorizes by itself, with the same `not_found` for an
 * unknown id.
 */
function eitherKind<Result>(forFact: ById<Result>, forPreference: ById<Result>): ById<Result> {
  return async (context, actor, written, input) => {
    const id = await fullId(context, actor, written);
    const row = isId(id) ? await context.db.memory.findUnique({ where: { id }, select: { scope: true } }) : null;
    return (row?.scope === "user" ? forPreference : forFact)(context, actor, id, input);
  };
}

export const getMemory = eitherKind(getFact, getPreference);
export const editMemory = eitherKind(editFact, editPreference);
export const deleteMemory = eitherKind(deleteFact, deletePreference);
export const voteOnMemory = eitherKind(voteOnFact, voteOnPreference);
export const confirmMemory = eitherKind(confirmFact, confirmPreference);
export const rejectMemory = eitherKind(rejectFact, rejectPreference);
export const deleteWordings = eitherKind(deleteFactWordings, deletePreferenceWordings);
