import { Prisma } from "../../db/generated/client.ts";
import { personActor, roleAllows } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { confidenceOf } from "../../domain/learning.ts";
import type { Pull } from "../../github/pulls.ts";
import { DURABLE_SCORE } from "../../learning/comments/triage.ts";
import type { Context } from "../context.ts";
import { factById } from "../facts/fact.ts";
import { untilSettled } from "../facts/write-facts.ts";
import { unlessRefused } from "../learning/lesson.ts";
import { rememberPerson } from "../people/sign-in.ts";
import type { CommentEvent } from "../pulls/comment.ts";
import { roleIn } from "../repositories/open-repository.ts";
import { loadRepository, type Repository } from "../repositories/repository.ts";
import { proposalOf } from "./propose.ts";
import { findRemark, isUndecided, remarkKey, triageOf } from "./remark.ts";
import { isSensitiveFile } from "./sensitive-file.ts";
import { placeOf, signalsOf } from "./signals.ts";
import { suggestRule, supportFact, type Teaching } from "./teach.ts";
import { withdrawRemark } from "./withdraw-remark.ts";

export interface Study {
  repository: Repository;
  pull: Pull;
  comment: CommentEvent;
}

/** Makes a comment that has a row a suggestion, evidence for a fact, or nothing. True if it made a suggestion. */
export function studyComment(context: Context, study: Study): Promise<boolean> {
  // One at a time, so that the second of two comments that say the same finds the first.
  return untilSettled(context, study.repository, "reviews", () => studyOnce(context, study));
}

async function studyOnce(context: Context, study: Study): Promise<boolean> {
  const { repository, pull, comment } = study;
  const key = remarkKey(repository, comment);
  const remark = await findRemark(context, key);
  if (!remark || remark.state === "deleted") return false;
  if (remark.state === "taught") {
    // An edit reaches a suggestion only until someone has decided on it.
    const fact = remark.memoryId && (await factById(context, repository, remark.memoryId));
    if (comment.action !== "edited" || !fact || !isUndecided(fact)) return false;
  }

  const verdict = triageOf(comment);
  const teaches = await mayTeach(context, study);
  const place = teaches ? placeOf(comment) : null;
  const signals = await signalsOf(context, repository, pull, place);
  // Words that only just pass are not enough where the pull request has already ended without heeding them.
  const confidence = confidenceOf([{ ...signals, score: verdict.score, authorId: remark.authorId }]);
  const isRule = verdict.durable && confidence >= DURABLE_SCORE;
  const proposal = teaches ? await proposalOf(context, study, verdict.rule, isRule) : null;
  const isUnchanged = proposal?.isSameStatement && proposal.twinId === remark.memoryId;
  if (!isUnchanged) await withdrawRemark(context, repository, remark, comment);

  if (proposal) {
    const noted = { ...signals, score: verdict.score, place: place ?? Prisma.DbNull };
    const teaching: Teaching = { ...study, ...proposal, noted, author: await rememberPerson(context, comment.author) };
    const taught = await unlessRefused(() =>
      proposal.twinId ? supportFact(context, teaching, proposal.twinId) : suggestRule(context, teaching),
    );
    if (taught) return !proposal.twinId;
  }
  await context.db.remark.updateMany({ where: { ...key, state: "waiting" }, data: { state: "passed" } });
  return false;
}

/** Only writers teach, and only by a comment that could be stored whole and is on no sensitive file. */
async function mayTeach(context: Context, { repository, pull, comment }: Study): Promise<boolean> {
  const { body, place, author } = comment;
  const isClean = await unlessRefused(() => {
    for (const text of [body, place?.path]) guardText("comment", text);
    return true;
  });
  if (!isClean) return false;
  if (!roleAllows(await roleIn(context, repository, personActor(author.userId, author.login)), "change")) return false;
  if (!place) return true;
  // A backfill runs for long, and must heed a glob that was added meanwhile.
  const current = (await loadRepository(context, { id: repository.id })) ?? repository;
  return !(await isSensitiveFile(context, current, pull, place));
}
