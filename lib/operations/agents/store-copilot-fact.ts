import type { Actor } from "../../domain/access.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import type { MemoryView, StoreAnswer } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { storeRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { saveStatement, storeGuardedFact } from "../facts/store-fact.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";

const copilotRequest = storeRequest.pick({ subject: true, fact: true, citations: true, reason: true, source: true });

type Receipt = Pick<StoreAnswer, "outcome"> & Pick<MemoryView, "id" | "state">;

/** A store like any other, except that Copilot's client may cite nothing. Such a fact waits for a person. */
export async function storeCopilotFact(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<Receipt> {
  const access = await openRepository(context, actor, key, "change");
  const request = parseRequest(copilotRequest, input);
  guardMemory(request);
  const citations = [request.citations ?? []].flat().filter((citation) => citation !== "");
  const { outcome, memory } =
    citations.length > 0
      ? await storeGuardedFact(context, access, { ...request, citations })
      : await saveStatement(context, access, { ...request, suggested: true }, []);
  return { outcome, id: memory.id, state: memory.state };
}
