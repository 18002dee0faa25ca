import type { Prisma } from "../../db/generated/client.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { anchorsToShow, verdictToShow } from "../../domain/shown-citation.ts";
import { withSecretsMasked } from "../../domain/stored-secrets.ts";
import type { Context } from "../context.ts";
import { presentCitations } from "../facts/present-fact.ts";
import { billingNames, describeMemory, type MemoryRow, withAuthor } from "../memories/memory-row.ts";
import type { Scope } from "../repositories/open-scope.ts";
import { fullName, pageUrlOf } from "../repositories/repository.ts";
import { presentPreference } from "./preference.ts";

export const withOwners = {
  ...withAuthor,
  repository: { select: { name: true, owner: { select: { login: true, sensitivePaths: true } } } },
} as const;

type OwnedRow = Prisma.MemoryGetPayload<{ include: typeof withOwners }>;

/** `repository` is "owner/name", for a fact. */
export type OwnedView = MemoryView & { repository?: string };

export interface Owned {
  view: OwnedView;
  /** Like the view: without the code of sensitive files, and without quotes and sources from another owner's repository. */
  row: MemoryRow;
}

const WITHHELD = "Withheld: this was said in another owner's repository.";

/** Memories as owners see them in consoles and exports. Facts have their stored verdicts, from the default branch. */
export async function presentOwned(context: Context, scope: Scope, rows: OwnedRow[]): Promise<Owned[]> {
  const billingEntityOf = billingNames(context);
  const ownOrigins = await originsWithin(context, scope, rows);
  const present = async ({ repository, ...columns }: OwnedRow): Promise<Owned> => {
    const row = { ...columns, pendingEdit: null } as MemoryRow;
    const billingEntity = await billingEntityOf(row);
    if (repository) {
      const named = { owner: repository.owner.login, name: repository.name };
      const { sensitivePaths } = repository.owner;
      const citations = presentCitations(row, row.placements, scope.actor, sensitivePaths);
      const url = pageUrlOf(context, named, row.id);
      const view = describeMemory(row, {
        ...verdictToShow({ verdict: row.verification }),
        citations,
        billingEntity,
        url,
      });
      const anchored = row.citations.map((citation, index) =>
        citation.type === "file"
          ? { ...citation, anchors: anchorsToShow(citation, sensitivePaths, row.placements[index]) }
          : citation,
      );
      return { row: { ...row, citations: anchored }, view: { ...view, repository: fullName(named) } };
    }
    const redacted = scope.type !== "user" && row.origins.some((origin) => !ownOrigins.has(origin));
    const citations = [{ type: "text" as const, text: WITHHELD }];
    const masked = scope.type !== "user" && row.stateBeforeSecret ? withSecretsMasked(row) : row;
    const shown = redacted ? { ...masked, citations, sourceAgent: null, sourceModel: null, sourceUrl: null } : masked;
    return { row: shown, view: presentPreference(context, shown, billingEntity) };
  };
  return Promise.all(rows.map(present));
}

async function originsWithin(context: Context, scope: Scope, rows: OwnedRow[]): Promise<Set<string>> {
  const ids = [...new Set(rows.flatMap(({ origins }) => origins))].filter((origin) => /^\d+$/.test(origin));
  if (ids.length === 0 || !("organizations" in scope)) return new Set();
  const own = await context.db.repository.findMany({
    where: { id: { in: ids.map(BigInt) }, ownerId: { in: scope.organizations.map(({ id }) => id) } },
    select: { id: true },
  });
  return new Set(own.map(({ id }) => `${id}`));
}
