import { IbidError } from "../../base/errors.ts";
import type { Context } from "../context.ts";
import { type Fact, requireFact } from "../facts/fact.ts";
import { fullId } from "../memories/short-ids.ts";
import type { Access } from "../repositories/open-repository.ts";

/** The fact that a command names by its full or short id. */
export async function namedFact(context: Context, { actor, repository }: Access, id: string): Promise<Fact> {
  if (!id) throw new IbidError("invalid_request", "Put the fact's id after the command.");
  return requireFact(context, repository, await fullId(context, actor, id));
}
