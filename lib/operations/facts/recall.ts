import { countFacts, rankFacts } from "../../db/fact-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { isWithheld, type Verdict } from "../../domain/citation.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { PolicyStatus } from "../../domain/policy.ts";
import { composeRecallText } from "../../domain/recall-text.ts";
import { recallRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { policyFor } from "../people/get-status.ts";
import { recallablePreferences } from "../preferences/list-preferences.ts";
import { type Access, openRepository } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { type Revision, revisionAt } from "../repositories/resolve-ref.ts";
import { verdictsAt } from "../verdicts/verdicts-at.ts";
import { factsById } from "./fact.ts";
import { viewFact } from "./present-fact.ts";

export interface Recollection {
  commit: string | null;
  facts: MemoryView[];
  preferences: MemoryView[];
  /** Memories that could be recalled but did not fit. */
  omitted: number;
  text: string;
  status: PolicyStatus;
}

/** Each tier is ranked by usefulness, and comes wholly before the next. */
const tiers: Verdict[][] = [
  ["verified", "unanchored"],
  ["edited", "unknown"],
];

export async function recall(context: Context, actor: Actor, input: unknown): Promise<Recollection> {
  const request = parseRequest(recallRequest, input);
  const access = request.repository ? await openRepository(context, actor, request.repository, "recall") : null;
  const { status, owner } = await policyFor(context, actor, access?.repository ?? null, request.surface);
  const none = { candidates: [], available: 0 };
  const preferences = owner && actor.userId !== null ? await recallablePreferences(context, actor, owner) : none;
  const revision = access && status.facts.allowed ? await revisionAt(context, access.repository, request.ref) : null;
  const facts = access && revision ? await mostUseful(context, access, revision, request.limit) : none;
  const scene = {
    repository: access && revision && fullName(access.repository),
    commit: revision?.commit ?? null,
    available: facts.available + preferences.available,
    maxChars: request.maxChars,
  };
  const recalled = composeRecallText(scene, { facts: facts.candidates, preferences: preferences.candidates });
  return { commit: scene.commit, ...recalled, status };
}

async function mostUseful(context: Context, access: Access, revision: Revision, limit: number) {
  const view = await verdictsAt(context, access.repository, revision);
  const recallable = { state: "active", withheld: false } as const;
  const ids: string[] = [];
  for (const verdicts of tiers) {
    if (ids.length === limit) break;
    const ranked = await rankFacts(context.db, view, { ...recallable, verdicts }, { take: limit - ids.length });
    ids.push(...ranked.map(({ id }) => id));
  }
  const candidates: MemoryView[] = [];
  for (const fact of await factsById(context, access.repository, ids)) {
    const memory = await viewFact(context, access, fact, revision);
    if (isWithheld(memory.verification, fact.withheld)) continue;
    candidates.push({
      ...memory,
      citations: memory.citations.filter((cited) => cited.type === "text" || cited.landed),
    });
  }
  const counts = await countFacts(context.db, view, recallable, "verdict");
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return { candidates, available: candidates.length + Math.max(0, total - ids.length) };
}
