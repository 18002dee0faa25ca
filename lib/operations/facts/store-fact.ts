import { USER_INPUT } from "../../citations/parse.ts";
import { mergeCitations } from "../../citations/reanchor.ts";
import { withFirstDoubt } from "../../citations/unsupported.ts";
import type { Actor } from "../../domain/access.ts";
import { type Citation, isCodeCitation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import type { StoreAnswer } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { factRequest, type StoreRequest } from "../../domain/requests.ts";
import { correctsCase, statementKey } from "../../domain/statement.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { editOf, proposalColumns, proposedVersion } from "../memories/edits.ts";
import type { InSameTransaction, Stored } from "../memories/memory-row.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { linkReplaced, newlyReplaced, requireReplaceable } from "../memories/replacements.ts";
import { withFullReplaces } from "../memories/short-ids.ts";
import { similarTo } from "../memories/similar.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { anchorRequestCitations } from "./anchor-citations.ts";
import { needsApproval, termsFor } from "./approval.ts";
import { createFact } from "./create-fact.ts";
import { saveEdit } from "./edit-fact.ts";
import { type Fact, factByStatement, mayEdit, voterIn } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import { recallViewOfFacts } from "./recall-view.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { claimStatement, retryOnConflict, updateFact, versionConflict, type Write, writeFacts } from "./write-facts.ts";

export async function storeFact(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<StoreAnswer> {
  const access = await openRepository(context, actor, key, "change");
  const request = await withFullReplaces(context, actor, parseRequest(factRequest, input));
  guardMemory(request);
  return storeGuardedFact(context, access, request);
}

export async function storeGuardedFact(context: Context, access: Access, request: StoreRequest): Promise<StoreAnswer> {
  const commit = await resolveRef(context, access.repository, request.ref);
  const at = { fact: request.fact, commit, refName: request.ref ?? access.repository.defaultBranch };
  const citations = await anchorRequestCitations(context, access, request.citations, at);
  const suggested = request.suggested || (request.needsEvidence && !citations.some(isEvidence));
  const { outcome, memory: saved } = await saveStatement(context, access, { ...request, suggested }, citations);
  const isRespelled = correctsCase(saved.text, request.fact) && mayEdit(access, saved) && !suggested;
  const memory = isRespelled ? await saveEdit(context, access, saved.id, { fact: request.fact }, { commit }) : saved;
  const revision = { commit, unreadable: false };
  const similar = await similarTo(await recallViewOfFacts(context, access, revision), memory);
  const view = await viewFact(context, access, memory, revision);
  const doubt = memory.citations.filter(isCodeCitation)[0]?.anchors.at(-1)?.unsupported;
  const warning =
    doubt &&
    `The code does not bear this fact out: ${doubt}. It is due for a re-check. Correct it, or cite the lines that show it.`;
  return { outcome, memory: view, warning, similar };
}

/** An agent's own observation, such as "the linter is not installed", may be true of one machine only. */
const isEvidence = (citation: Citation) => citation.type === "file" || USER_INPUT.test(citation.text);

/** Creates the fact, or reinforces the one that says the same. The request has passed the guard. */
export async function saveStatement(
  context: Context,
  access: Access,
  request: StoreRequest,
  citations: Citation[],
  inSameTransaction?: InSameTransaction<Stored>,
): Promise<Stored> {
  const { repository } = access;
  const terms = await termsFor(context, access, request.suggested);
  const text = request.fact;
  const key = statementKey(text, request.paths ?? []);
  const reader = readerOf(context, repository);
  return retryOnConflict(context, repository, key, async () => {
    const head = await findCommit(context, repository);
    const known = await factByStatement(context, repository, key);
    const isGuarded = known && known.state !== "suggested" && (await needsApproval(context, access));
    const added = isGuarded ? withoutNewWords(citations) : citations;
    const merged = known && { ...known, citations: await mergeCitations(reader, known, added) };
    const verdict = await prepareVerdict(
      reader,
      merged ?? { text, citations: await withFirstDoubt(reader, { text, citations }) },
      head,
    );
    return writeFacts(context, repository.id, async (write) => {
      if ((await claimStatement(context, write.tx, repository.id, key)) !== (known?.id ?? null))
        throw versionConflict();
      let stored: Stored;
      if (known) {
        await updateFact(write.tx, known, verdict(write));
        if (merged && merged.citations.length > known.citations.length) {
          await recordActivity(context, write.tx, known, { cause: "repeated", by: access.actor.login });
        }
        stored = {
          outcome: "reinforced",
          memory: await castVote(context, write.tx, known.id, voterIn(access), "implied"),
        };
      } else {
        const columns = { ...terms, ...verdict(write), statementKey: key };
        stored = { outcome: "created", memory: await createFact(context, access, write, { request, columns }) };
      }
      stored.memory = await addReplaced(context, access, write, stored, request.replaces, Boolean(isGuarded));
      await write.recheck([stored.memory]);
      await inSameTransaction?.(write.tx, stored);
      return stored;
    });
  });
}

/** Agents read quotes and notes too, so a repeat must not bring them past approval. A comment's quote is the fact itself. */
function withoutNewWords(citations: Citation[]): Citation[] {
  return citations.flatMap<Citation>((citation) =>
    citation.type === "file" ? { ...citation, note: undefined } : citation.url ? citation : [],
  );
}

/** With `waits`, what an approved fact newly replaces is an edit that needs approval. */
async function addReplaced(
  context: Context,
  { actor }: Access,
  { tx, holder }: Write,
  { memory, outcome }: Stored,
  replaces: StoreRequest["replaces"],
  waits: boolean,
): Promise<Fact> {
  const base = waits ? proposedVersion(memory) : memory;
  const ids = newlyReplaced(base, replaces);
  if (ids.length === 0) return memory;
  if (waits) {
    await requireReplaceable(context, tx, holder, ids);
    await recordActivity(context, tx, memory, { cause: "proposed", by: actor.login, fields: ["replaces"] });
    return updateFact(tx, memory, proposalColumns(memory, editOf(actor, { replaces: [...base.replacesIds, ...ids] })));
  }
  await linkReplaced(context, tx, holder, memory.id, ids);
  await recordActivity(context, tx, memory, { cause: "replacing", by: actor.login, count: ids.length });
  return updateFact(tx, memory, outcome === "created" ? {} : { edits: { increment: 1 } });
}
