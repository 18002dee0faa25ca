import { isIbidError, isRefusal } from "../../base/errors.ts";
import { doubtedBy, withAnswer } from "../../citations/answers.ts";
import { checkModelReply } from "../../citations/model-answer.ts";
import { packetOf } from "../../citations/packet.ts";
import { answersOf, type Examination, stateOfDoubts } from "../../citations/verify.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { LEARNER } from "../../domain/learning.ts";
import { limits } from "../../domain/limits.ts";
import { anySituation, decide } from "../../domain/policy.ts";
import { type ModelReply, readRecheckReply, recheckPrompt } from "../../llm/recheck.ts";
import type { Context } from "../context.ts";
import type { Fact } from "../facts/fact.ts";
import { dueFacts } from "../facts/list-rechecks.ts";
import { reviseCitations } from "../facts/revise-citations.ts";
import { saveAnswer } from "../facts/save-answer.ts";
import { findRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { askModel, mayConsultModel } from "./consult-model.ts";

const UNSURE: ModelReply = { answer: "unsure" };

/** An organization's jobs run one at a time, since they share its daily cap. */
export async function requestModelRechecks(context: Context, repository: Repository): Promise<void> {
  if (!(await mayConsultModel(context, repository))) return;
  const job = { repositoryId: `${repository.id}` };
  await context.db.$transaction((tx) => context.queue.add(tx, "recheck", `account ${repository.ownerId}`, job));
  context.queue.wake("recheck");
}

/** Has the operator's model answer for the facts that are due on the default branch. */
export async function runModelRechecks(
  context: Context,
  job: JobData["recheck"],
  { stopping }: Attempt,
): Promise<void> {
  const repository = await findRepository(context, BigInt(job.repositoryId));
  if (!repository || decide("facts", { ...anySituation, repository }).blocker) return;
  const commit = await findCommit(context, repository);
  if (!commit) return;
  const tree = { reader: readerOf(context, repository), commit };
  for await (const { fact, examination } of dueFacts(context, repository, commit)) {
    const state = `${stateOfDoubts(examination.doubts)}`;
    if (answersOf(fact).some((answer) => `${answer.state}` === state) || restsOnSensitiveFile(repository, examination))
      continue;
    if (
      stopping.aborted ||
      !(await mayConsultModel(context, repository)) ||
      !(await countQuestion(context, repository))
    )
      return;
    const prepare = async (sensitivePaths: string[]) => {
      const packet = await packetOf(tree, fact, examination, sensitivePaths);
      return { prompt: recheckPrompt(packet), read: (text: string) => readRecheckReply(text, packet) };
    };
    const reply = await askModel(context, repository, prepare, UNSURE);
    // The provider is down. The next push asks again.
    if (!reply) return;
    await saveReply(context, repository, { fact, examination, commit }, reply);
  }
}

/** False once the organization has reached today's cap. */
async function countQuestion({ db, clock }: Context, { id, ownerId }: Repository): Promise<boolean> {
  const today = new Date(clock.now().toISOString().slice(0, 10));
  const { _sum } = await db.repository.aggregate({
    where: { ownerId, modelRecheckDay: today },
    _sum: { modelRechecks: true },
  });
  if ((_sum.modelRechecks ?? 0) >= limits.modelRechecksPerDay) return false;
  const { count } = await db.repository.updateMany({
    where: { id, modelRecheckDay: today },
    data: { modelRechecks: { increment: 1 } },
  });
  if (count === 0)
    await db.repository.updateMany({ where: { id }, data: { modelRecheckDay: today, modelRechecks: 1 } });
  return true;
}

/** Neither the code nor the words of such a fact may leave the server. */
function restsOnSensitiveFile({ account }: Repository, { findings, placements }: Examination): boolean {
  const paths = findings.flatMap((finding, index) =>
    finding ? [finding.anchor.path, placements[index]?.path ?? "", ...finding.paths] : [],
  );
  return paths.some((path) => isSensitiveFile(path, account.sensitivePaths));
}

async function saveReply(
  context: Context,
  repository: Repository,
  { fact, examination, commit }: { fact: Fact; examination: Examination; commit: string },
  { answer, ...details }: ModelReply,
): Promise<void> {
  if (answer !== "unsure") {
    const tree = { reader: readerOf(context, repository), commit };
    const by = {
      actor: { userId: null, login: LEARNER },
      writtenBy: LEARNER,
      underApproval: repository.requireApproval,
      mayEdit: false,
    };
    try {
      const checked = await checkModelReply(
        tree,
        fact,
        examination,
        { answer, ...details },
        repository.account.sensitivePaths,
      );
      await saveAnswer(context, repository, fact, { ...checked, commit, by });
      return;
    } catch (error) {
      // Somebody has changed the fact meanwhile.
      if (isIbidError(error, "conflict")) return;
      if (!isRefusal(error)) throw error;
    }
  }
  const doubted = doubtedBy(examination, { answer: "wrong" });
  await reviseCitations(context, repository, { id: fact.id, version: fact.version }, async (current) =>
    current.version === fact.version ? withAnswer(current, doubted, null) : current.citations,
  );
}
