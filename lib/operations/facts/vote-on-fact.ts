import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { voteRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { openFact, voterIn } from "./fact.ts";
import { writeFacts } from "./write-facts.ts";

export async function voteOnFact(context: Context, actor: Actor, id: string, input: unknown): Promise<void> {
  const access = await openFact(context, actor, id, "change");
  const { direction, reason } = parseRequest(voteRequest, input);
  guardText("reason", reason);
  await writeFacts(context, access.repository.id, async ({ tx, recheck }) => {
    const fact = await castVote(context, tx, id, voterIn(access), direction);
    if (fact.state === "hidden") await recheck([fact]);
  });
}
