import { type Actor, voterOf } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { parseRequest, voteRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { openFact } from "./fact.ts";
import { castVote, writeFacts } from "./write-facts.ts";

export async function voteOnFact(context: Context, actor: Actor, id: string, input: unknown): Promise<void> {
  const { repository } = await openFact(context, actor, id, "change");
  const { direction, reason } = parseRequest(voteRequest, input);
  guardText("reason", reason);
  await writeFacts(context, repository.id, async ({ tx, recheck }) => {
    const fact = await castVote(context, tx, id, voterOf(actor), direction === "upvote");
    if (fact.state === "hidden") await recheck([fact]);
  });
}
