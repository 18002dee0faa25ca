import { excerptOf } from "../../citations/anchor.ts";
import type { Finding } from "../../citations/finding.ts";
import type { CodeReader } from "../../citations/reader.ts";
import { isFound } from "../../citations/track.ts";
import { verifyFact } from "../../citations/verify.ts";
import { type Actor, voterOf } from "../../domain/access.ts";
import type { Anchor, Excerpt, LineRange, Placement, Verification } from "../../domain/citation.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { refRequest } from "../../domain/requests.ts";
import { anchorsToShow } from "../../domain/shown-citation.ts";
import type { Context } from "../context.ts";
import { oneWithUsage, usageHistory } from "../memories/usage.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { githubUrlOf } from "../repositories/repository.ts";
import { readerOf, revisionAt } from "../repositories/resolve-ref.ts";
import { mayApproveOwn, needsApproval } from "./approval.ts";
import { findFacts, openFact, requireFact } from "./fact.ts";
import { findTurningPoint, type TurningPoint } from "./find-turning-point.ts";
import { maySeeAnchor, viewFact, viewProposedFact } from "./present-fact.ts";

export async function getFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "browse");
  const revision = await revisionAt(context, access.repository, parseRequest(refRequest, input).ref);
  const fact = await requireFact(context, access.repository, id);
  return oneWithUsage(context, await viewFact(context, access, fact, revision));
}

/** Cited code at one commit. A whole file or folder has no range and no excerpt. */
export interface Exhibit {
  /** Null for a snippet that has not been pushed. */
  commit: string | null;
  path: string;
  range: LineRange | null;
  excerpt: Excerpt | null;
}

export interface Evidence {
  anchored: Exhibit;
  current: Exhibit | null;
}

/** All that a fact's page shows. `evidence` has an entry for each citation, null for a text citation. */
export async function inspectFact(context: Context, actor: Actor, key: RepositoryKey, id: string, input: unknown) {
  const access = await openRepository(context, actor, key, "browse");
  const { repository } = access;
  const fact = await requireFact(context, repository, id);
  const revision = await revisionAt(context, repository, parseRequest(refRequest, input).ref);
  const reader = readerOf(context, repository);
  const examination = await verifyFact(reader, fact, revision.commit);
  const { findings, verdict } = examination;
  const hasTurned = verdict === "stale" || verdict === "edited";
  const { owner, name, defaultBranch, account } = repository;
  const turn = hasTurned && revision.commit ? await findTurningPoint(reader, fact, revision.commit, examination) : null;
  return {
    ...revision,
    memory: await oneWithUsage(context, await viewFact(context, access, fact, revision)),
    usageHistory: await usageHistory(context, id),
    evidence: await Promise.all(
      findings.map(
        (finding, index) => finding && evidenceOf(reader, finding, fact.placements[index], revision.commit, access),
      ),
    ),
    turningPoint: turn && withoutSensitiveFiles(turn, examination, account.sensitivePaths),
    /** What an edit by this viewer starts from. */
    editable: (await needsApproval(context, access)) ? await viewProposedFact(context, access, fact, revision) : null,
    mayApprove: fact.pendingEdit?.writtenBy !== voterOf(actor) || mayApproveOwn(access),
    branchWordings: await Promise.all(
      (await findFacts(context, repository, { earlierWordingOf: id })).map((copy) =>
        viewFact(context, access, copy, revision),
      ),
    ),
    wordings: await context.db.wording.findMany({
      where: { memoryId: id },
      select: { text: true, replacedBy: true, replacedAt: true },
      orderBy: { id: "desc" },
      take: 50,
    }),
    repository: { owner, name, defaultBranch, url: githubUrlOf(context, repository) },
    branches: context.mirrors.of(repository.id).branches(),
  };
}

function withoutSensitiveFiles(turn: TurningPoint, { placements }: Verification, globs: string[]): TurningPoint {
  const isSensitive = (path?: string | null) => Boolean(path && isSensitiveFile(path, globs));
  const diffs = turn.diffs.filter(({ oldPath, newPath }) => !isSensitive(oldPath) && !isSensitive(newPath));
  if (diffs.length === turn.diffs.length && !placements.some((placement) => isSensitive(placement?.path))) return turn;
  // A commit's title often names its file.
  return { ...turn, diffs, title: "A change to a sensitive file" };
}

async function evidenceOf(
  reader: CodeReader,
  finding: Finding,
  onDefaultBranch: Placement | null | undefined,
  commit: string | null,
  { actor, repository }: Access,
): Promise<Evidence> {
  const { citation, tracked, landed } = finding;
  const { sensitivePaths } = repository.account;
  const shown = anchorsToShow(citation, sensitivePaths, onDefaultBranch);
  const anchor = (shown.length === citation.anchors.length ? shown[finding.anchorIndex] : shown.at(-1)) as Anchor;
  const excerpt = maySeeAnchor(citation, anchor, actor) ? anchor.excerpt : null;
  const anchored = { commit: anchor.commit, path: anchor.path, range: anchor.range, excerpt };
  if (!landed || !isFound(tracked) || isSensitiveFile(tracked.path, sensitivePaths)) return { anchored, current: null };
  const { path, range, entry } = tracked;
  const file = range && (await reader.text(entry.id));
  const current = {
    commit,
    path,
    range,
    excerpt: range && file && typeof file !== "string" ? excerptOf(file, range) : null,
  };
  return { anchored, current };
}
