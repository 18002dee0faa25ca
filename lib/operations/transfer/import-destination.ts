import type { Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { limits, preferencesFull, repositoryFull } from "../../domain/limits.ts";
import type { EntityName } from "../../domain/memory.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import type { ImportRecord } from "../../formats/record.ts";
import { requireBillingEntity, requireNamedSponsor } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { termsFor } from "../facts/approval.ts";
import { liveFactsOf } from "../facts/fact.ts";
import { type NewStatement, saveNewFacts } from "../facts/save-new-facts.ts";
import { saveStatement } from "../facts/store-fact.ts";
import { writeFacts } from "../facts/write-facts.ts";
import type { InSameTransaction, Stored } from "../memories/memory-row.ts";
import { linkReplaced } from "../memories/replacements.ts";
import type { Statement } from "../memories/tombstones.ts";
import { openAsAuthor, waitsForApproval, writePreferences } from "../preferences/preference.ts";
import { distinctQuotes, originsOf, quotesOf } from "../preferences/quotes.ts";
import { savePreference } from "../preferences/store-preference.ts";
import { openRepository } from "../repositories/open-repository.ts";
import { unexpired } from "../repositories/open-scope.ts";
import { fullName } from "../repositories/repository.ts";
import { resolveRef } from "../repositories/resolve-ref.ts";
import { citationsToImport, type Origin } from "./import-citations.ts";

/** A record whose citations have been looked up. Nothing has been written yet. */
export interface Prepared {
  /** Why it has to wait for approval. */
  doubt?: string;
  citations: Citation[];
  save(request: StoreRequest, inSameTransaction: InSameTransaction<Stored>): Promise<Stored>;
}

/** A repository's facts or the importer's preferences, opened as for any store. */
export interface Destination {
  actor: Actor;
  /** Tells it from every other destination. */
  key: string;
  repository: string | null;
  holder: Omit<Statement, "key">;
  /** The memories that are there now. */
  memories: Prisma.MemoryWhereInput;
  needsApproval: boolean;
  /** For a dry run: throws if a store would exceed the limit after `added` others. */
  requireRoom(added: number): Promise<void>;
  /** Makes a stored memory replace others. */
  replace(id: string, ids: string[]): Promise<void>;
  prepare(record: ImportRecord, origin: Origin): Promise<Prepared>;
  /** Stores all in one transaction, or throws and stores none. Preferences are too few to need it. */
  saveAll?(statements: NewStatement[]): Promise<Stored[]>;
}

export async function openFacts(context: Context, actor: Actor, name: string): Promise<Destination> {
  const access = await openRepository(context, actor, name, "change");
  const { repository } = access;
  const memories = liveFactsOf(context, repository);
  let live: number | undefined;
  let head: Promise<string | null> | undefined;
  return {
    actor,
    key: fullName(repository),
    holder: { repositoryId: repository.id },
    repository: fullName(repository),
    memories,
    needsApproval: (await termsFor(context, access)).state === "suggested",
    async requireRoom(added) {
      if (repository.factCount + added < limits.factsPerRepository) return;
      live ??= await context.db.memory.count({ where: memories });
      if (live + added >= limits.factsPerRepository) throw repositoryFull();
    },
    replace: (id, ids) =>
      writeFacts(context, repository.id, ({ tx, holder }) => linkReplaced(context, tx, holder, id, ids)),
    saveAll: (statements) => saveNewFacts(context, access, statements),
    async prepare(record, origin) {
      head ??= resolveRef(context, repository);
      const { citations, doubt } = await citationsToImport(context, access, await head, record, origin);
      return {
        doubt,
        citations,
        save: (request, inSameTransaction) => saveStatement(context, access, request, citations, inSameTransaction),
      };
    },
  };
}

/** `named` is the owner that an export gives them. */
export async function openPreferences(context: Context, actor: Actor, named?: EntityName): Promise<Destination> {
  const { standing, ...person } = await openAsAuthor(context, actor);
  const owner = named ? requireNamedSponsor(standing, named) : requireBillingEntity(context, standing);
  const author = { ...person, standing: { ...standing, active: owner } };
  const holder = { scope: "user", id: author.actor.userId } as const;
  const own = { scope: "user", authorId: holder.id, ...unexpired(context) } as const;
  let live: number | undefined;
  return {
    actor,
    key: `${owner.type} ${owner.id}`,
    repository: null,
    holder: { repositoryId: null, authorId: holder.id },
    memories: { ...own, billingType: owner.type, billingId: owner.id },
    needsApproval: waitsForApproval(author),
    async requireRoom(added) {
      live ??= await context.db.memory.count({ where: own });
      if (live + added >= limits.preferencesPerPerson) throw preferencesFull();
    },
    replace: (id, ids) => writePreferences(context, holder.id, (tx) => linkReplaced(context, tx, holder, id, ids)),
    async prepare({ request, carried }, { provenance }) {
      const written = request.citations.filter((citation) => citation !== "");
      const exported = distinctQuotes(carried?.citations.filter((citation) => citation !== null) ?? []);
      const quotes =
        exported.length > 0
          ? exported
          : quotesOf(context, written.length > 0 ? written : [{ type: "text", text: provenance }]);
      const linked = await originsOf(context, { ...request, citations: quotes });
      // A quote that its owners were not shown before the export must not be shown to them after it.
      const origins = linked.length === 0 && carried?.saidInRepository ? ["elsewhere"] : linked;
      return {
        citations: quotes,
        save: (stored, inSameTransaction) =>
          savePreference(context, author, stored, { quotes, origins }, inSameTransaction),
      };
    },
  };
}
