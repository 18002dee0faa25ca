import { excerptOf } from "../../citations/anchor.ts";
import type { CodeReader } from "../../citations/reader.ts";
import { isFound } from "../../citations/track.ts";
import { type Finding, verifyFact } from "../../citations/verify.ts";
import type { Actor } from "../../domain/access.ts";
import type { Excerpt, LineRange } from "../../domain/citation.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { refRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { githubUrlOf } from "../repositories/repository.ts";
import { readerOf, revisionAt } from "../repositories/resolve-ref.ts";
import { findTurningPoint } from "../verdicts/find-turning-point.ts";
import { openFact, requireFact } from "./fact.ts";
import { maySeeAnchor, viewFact } from "./present-fact.ts";

export async function getFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "browse");
  const revision = await revisionAt(context, access.repository, parseRequest(refRequest, input).ref);
  return viewFact(context, access, await requireFact(context, access.repository, id), revision);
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
  const { owner, name, defaultBranch } = repository;
  return {
    ...revision,
    memory: await viewFact(context, access, fact, revision),
    evidence: await Promise.all(
      findings.map((finding) => finding && evidenceOf(reader, finding, revision.commit, actor)),
    ),
    turningPoint:
      hasTurned && revision.commit ? await findTurningPoint(reader, fact, revision.commit, examination) : null,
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

async function evidenceOf(
  reader: CodeReader,
  finding: Finding,
  commit: string | null,
  actor: Actor,
): Promise<Evidence> {
  const { citation, anchor, tracked, landed } = finding;
  const excerpt = maySeeAnchor(citation, anchor, actor) ? anchor.excerpt : null;
  const anchored = { commit: anchor.commit, path: anchor.path, range: anchor.range, excerpt };
  if (!landed || !isFound(tracked)) return { anchored, current: null };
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
