import { IbidError } from "../../base/errors.ts";
import { citationsAfterEdit, type EditedCitations, type FactEdit } from "../../citations/edit-fact.ts";
import { verifyFact } from "../../citations/verify.ts";
import type { Actor } from "../../domain/access.ts";
import { type Citation, isCodeCitation } from "../../domain/citation.ts";
import { guardMemory, guardPath } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type EditRequest, editedFields, editRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { editOf, proposalColumns, proposedVersion } from "../memories/edits.ts";
import { type InSameTransaction, refuseOtherRevision } from "../memories/memory-row.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { newlyReplaced, requireReplaceable } from "../memories/replacements.ts";
import { withFullReplaces } from "../memories/short-ids.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { anchorRequestCitations } from "./anchor-citations.ts";
import { alreadySaid, prepareEdit } from "./apply-edit.ts";
import { needsApproval } from "./approval.ts";
import { type Fact, findFacts, openFact, refuseMachine, requireFact } from "./fact.ts";
import { viewFact, viewProposedFact } from "./present-fact.ts";
import { retryOnConflict, updateFact, writeFacts } from "./write-facts.ts";

/** Where the editor is looking, and how to get the citations that they name. */
interface Citing {
  commit: string | null;
  cite?(known: Citation[], text: string): Promise<Citation[]>;
}

/** An edit that waits for approval is answered with the proposed version. */
export async function editFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "change");
  const { repository } = access;
  const request = await withFullReplaces(context, actor, parseRequest(editRequest, input));
  guardMemory(request);
  const commit = await resolveRef(context, repository, request.ref);
  const cite = async (known: Citation[], text: string) => {
    const at = { fact: text, commit, refName: request.ref ?? repository.defaultBranch, known };
    const citations = await anchorRequestCitations(context, access, request.citations, at);
    if (!request.unanchor) refuseLossOfCode(known, citations);
    return citations;
  };
  const fact = await saveEdit(context, access, id, request, {
    commit,
    ...(request.citations !== undefined && { cite }),
  });
  const view = (await needsApproval(context, access)) ? viewProposedFact : viewFact;
  return view(context, access, fact, { commit, unreadable: false });
}

/** A mistyped place is read as words, and a fact that cites only words is recalled unchecked. */
function refuseLossOfCode(known: Citation[], citations: Citation[]): void {
  const added = citations.filter((citation) => !known.includes(citation));
  const dropsCode = known.some((citation) => isCodeCitation(citation) && !citations.includes(citation));
  if (!dropsCode || added.some(isCodeCitation) || (added.length === 0 && citations.some(isCodeCitation))) return;
  const cause = added.length > 0 ? "The new citation is no place in the code" : "The fact would cite no code";
  throw new IbidError(
    "citation_required",
    `${cause}, so Ibid could not check it. Name a file and its lines, as in src/http.ts:6. Through the API, "unanchor": true drops the code all the same.`,
  );
}

/** The request has passed the guard. An edit is no vote, so it leaves rank and expiry alone. */
export async function saveEdit(
  context: Context,
  access: Access,
  id: string,
  request: EditRequest,
  citing: Citing,
  inSameTransaction?: InSameTransaction<Fact>,
): Promise<Fact> {
  const { repository, actor } = access;
  const waits = await needsApproval(context, access);
  return retryOnConflict(context, repository, id, async () => {
    const current = await requireFact(context, repository, id);
    refuseOtherRevision(current, request.revision);
    const isProposal = waits && current.state !== "suggested";
    const base = isProposal ? proposedVersion(current) : current;
    for (const version of [current, base]) refuseMachine(access, version, "edit");
    const text = request.fact ?? base.text;
    const [twin] = await findFacts(context, repository, {
      statementKey: statementKey(text, request.paths ?? base.globs),
      id: { not: id },
    });
    if (twin && twin.earlierWordingOf !== id) throw alreadySaid(twin.id);

    const cited =
      text !== base.text || citing.cite ? await citationsFor(context, repository, base, text, citing) : null;
    // Going back to an earlier wording brings back the evidence for it.
    const citations = twin && request.citations === undefined ? twin.citations : cited?.citations;
    const edit = editOf(actor, request, { citations, text: citations ? text : undefined }, cited?.isCorrection);
    const apply = isProposal ? null : await prepareEdit(context, repository, current, edit);
    return writeFacts(context, repository.id, async (write) => {
      const { tx } = write;
      await requireReplaceable(context, tx, write.holder, newlyReplaced(base, request.replaces));
      const edited = await (apply ? apply(write) : updateFact(tx, current, proposalColumns(current, edit)));
      const details = { fields: editedFields(request) };
      const place = placeOfRepository(repository);
      await audit(context, tx, actor, { action: "memory.edited", targets: [id], details, place });
      await recordActivity(context, tx, edited, { cause: apply ? "edited" : "proposed", by: actor.login, ...details });
      await inSameTransaction?.(tx, edited);
      return edited;
    });
  });
}

async function citationsFor(
  context: Context,
  repository: Repository,
  fact: Fact,
  text: string,
  { commit, cite }: Citing,
): Promise<EditedCitations> {
  const head = await findCommit(context, repository);
  const edit: FactEdit = { text, commit, head, cite: cite && ((known) => cite(known, text)) };
  const edited =
    (await correctEarlierWording(context, repository, fact, edit)) ??
    (await citationsAfterEdit(readerOf(context, repository), fact, edit));
  // Cited code may have moved into a sensitive file.
  const pathsOf = (citations: Citation[]) =>
    citations.filter(isCodeCitation).flatMap(({ anchors }) => anchors.map(({ path }) => path));
  const known = pathsOf(fact.citations);
  for (const path of pathsOf(edited.citations))
    if (!known.includes(path)) guardPath(path, repository.account.sensitivePaths);
  return edited;
}

/** On a branch that an earlier correction has not reached, new words correct the wording that this branch had. */
async function correctEarlierWording(context: Context, repository: Repository, fact: Fact, edit: FactEdit) {
  const reader = readerOf(context, repository);
  const isPending = async (wording: Fact) => (await verifyFact(reader, wording, edit.commit)).verdict === "pending";
  if (edit.text === fact.text || !(await isPending(fact))) return null;
  const wordings = await findFacts(context, repository, { earlierWordingOf: fact.id }, { orderBy: { edits: "desc" } });
  for (const wording of wordings) {
    if (await isPending(wording)) continue;
    const edited = await citationsAfterEdit(reader, wording, edit);
    return edited.isCorrection ? edited : null;
  }
  return null;
}
