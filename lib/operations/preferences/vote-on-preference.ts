import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { voteRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { openToChange, voterFor, writePreferences } from "./preference.ts";

export async function voteOnPreference(context: Context, asker: Actor, id: string, input: unknown): Promise<void> {
  const { actor } = await openToChange(context, asker, id);
  const { direction, reason } = parseRequest(voteRequest, input);
  guardText("reason", reason);
  await writePreferences(context, actor.userId, (tx) =>
    castVote(context, tx, id, voterFor(actor), direction === "upvote"),
  );
}
