import { inTurn } from "../../base/work.ts";
import { best } from "../../citations/similarity.ts";
import { termsOf } from "../../citations/terms.ts";
import { verifyFact } from "../../citations/verify.ts";
import { LEARNER, ruleKinds } from "../../domain/learning.ts";
import { caselessKey } from "../../domain/statement.ts";
import { usefulness } from "../../domain/votes.ts";
import { releasedWordingsOf } from "../../learning/instructions/released-wordings.ts";
import type { Context } from "../context.ts";
import { type Fact, findFacts } from "../facts/fact.ts";
import { claimStatement, updateFact, type Write, writeFacts } from "../facts/write-facts.ts";
import { hasTombstone, leaveTombstones } from "../memories/tombstones.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { deleteLearnedFacts, keyOf, unvouchedUsefulness } from "./learned-fact.ts";
import { overlaps } from "./orphans.ts";
import type { Said } from "./what-files-say.ts";

/**
 * A new reader words the same lines differently. Before its rules are learned, this hands each the votes, the edit or
 * the deletion of the facts that were learned from its lines. Running it again changes nothing.
 */
export async function carryOverRules(
  context: Context,
  repository: Repository,
  head: string,
  said: Said[],
): Promise<void> {
  const rules = said.filter(({ kind }) => kind !== "commands");
  const ofRules = { repositoryId: repository.id, kind: { in: [...ruleKinds] }, standing: true };
  const learned = await context.db.learnedFact.findMany({ where: ofRules, select: { memoryId: true, keys: true } });
  const taken = new Set(learned.map(({ keys }) => keys[0]));
  const predecessors = new Map<Said, Fact[]>();
  const covered = new Set<Said>();
  for (const fact of await findFacts(
    context,
    repository,
    { learnedFact: ofRules },
    { orderBy: { usefulness: "desc" } },
  )) {
    const key = learned.find(({ memoryId }) => memoryId === fact.id)?.keys[0];
    if (rules.some((rule) => rule.key === key)) continue;
    const { placements } = await verifyFact(readerOf(context, repository), fact, head);
    const overlapping = rules.filter(({ places }) => overlaps(placements, places));
    for (const rule of overlapping) covered.add(rule);
    // A fact also cited the lead-in above it, which may be a rule of its own now.
    const terms = termsOf(fact.text);
    const rule = best(
      overlapping,
      ({ request }) => [...termsOf(request.fact)].filter((term) => terms.has(term)).length,
    )?.item;
    if (rule) predecessors.set(rule, [...(predecessors.get(rule) ?? []), fact]);
  }

  const hasDeletions = repository.removedIn > 0;
  for (const rule of rules.filter(({ key }) => !taken.has(key))) {
    const facts = predecessors.get(rule);
    if (facts) await writeFacts(context, repository.id, (write) => handOver(context, repository, write, rule, facts));
    else if (hasDeletions && !covered.has(rule) && (await wasDeleted(context, repository, rule))) {
      await leaveTombstones(context, context.db, [{ repositoryId: repository.id, key: rule.key }]);
    }
  }
}

async function wasDeleted(context: Context, repository: Repository, { places }: Said): Promise<boolean> {
  const wordings = places.flatMap(({ written }) => (written ? releasedWordingsOf(written.rule) : []));
  return hasTombstone(context, repository.id, await inTurn(() => wordings.map((text) => caselessKey(text, []))));
}

/** The rule takes over the row of one of the facts, so that its id and its history stay. */
async function handOver(
  context: Context,
  repository: Repository,
  write: Write,
  rule: Said,
  facts: Fact[],
): Promise<void> {
  const { tx } = write;
  const unedited = facts.filter(({ writtenBy, pendingEdit }) => writtenBy === LEARNER && !pendingEdit);
  const edited = facts.find((fact) => !unedited.includes(fact));
  // Approval was for the earlier words. The new ones are suggested, and replace those once approved.
  const mayReword =
    !repository.requireApproval && !(await claimStatement(context, tx, repository.id, keyOf(rule.request)));
  const heir = edited ?? (mayReword ? (unedited.find(({ state }) => state === "hidden") ?? unedited[0]) : undefined);
  if (!heir) return;
  // Without `standing`, the reading that follows anchors it anew.
  await tx.learnedFact.update({
    where: { memoryId: heir.id },
    data: { keys: [rule.key, rule.wordsKey], standing: false },
  });
  if (heir === edited) return;

  const ids = unedited.map(({ id }) => id);
  const all = await tx.vote.findMany({ where: { memoryId: { in: ids } }, orderBy: { castAt: "asc" } });
  const votes = [...new Map(all.map((vote) => [vote.voter, { ...vote, memoryId: heir.id }])).values()];
  await deleteLearnedFacts(context, repository, write, { id: { in: ids, not: heir.id } });
  await tx.vote.deleteMany({ where: { memoryId: heir.id } });
  await tx.vote.createMany({ data: votes });
  const { fact: text, subject, reason = "", paths: globs = [] } = rule.request;
  const score = votes.length > 0 ? usefulness(votes) : unvouchedUsefulness(context, rule.priority);
  await updateFact(tx, heir, {
    text,
    subject,
    reason,
    globs,
    statementKey: keyOf(rule.request),
    usefulness: score + heir.deliveryWeight,
  });
}
