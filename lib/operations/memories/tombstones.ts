import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { upsertTombstones } from "../../db/delete-queries.ts";
import { caselessKey } from "../../domain/statement.ts";
import type { Context } from "../context.ts";

/** One repository's statement, or one person's. */
export interface Statement {
  repositoryId: bigint | null;
  authorId?: bigint | null;
  /** A statement's `caselessKey`, or one of a learned fact's keys. */
  key: string;
}

export function hashOf(context: Context, { repositoryId, authorId, key }: Statement): string {
  return context.keyring.keyedHash(`${repositoryId ? `repository ${repositoryId}` : `user ${authorId}`} ${key}`);
}

export function statementOf(memory: Omit<Statement, "key"> & { text: string; globs: string[] }): Statement {
  return { repositoryId: memory.repositoryId, authorId: memory.authorId, key: caselessKey(memory.text, memory.globs) };
}

export async function leaveTombstones(context: Context, tx: Tx, deleted: Statement[]): Promise<void> {
  if (deleted.length === 0) return;
  const hashes = [...new Set(deleted.map((statement) => hashOf(context, statement)))];
  await upsertTombstones(tx, hashes, context.clock.now());
  // It was stored again after its rejection, so an export may restore it.
  await tx.retiredStatement.deleteMany({ where: { keyedHash: { in: hashes }, rejected: true } });
}

/** Whether one of these keys was deleted, in which case learning must not bring it back. */
export async function hasTombstone(context: Context, repositoryId: bigint, keys: string[]): Promise<boolean> {
  const hashes = keys.map((key) => hashOf(context, { repositoryId, key }));
  return (await context.db.tombstone.count({ where: { keyedHash: { in: hashes } } })) > 0;
}

/** A late webhook must not restore a memory that was deleted after its comment. GitHub's timestamps have whole seconds. */
export async function refuseIfDeletedSince(context: Context, statement: Statement, writtenAt: Date): Promise<void> {
  const where = { keyedHash: hashOf(context, statement), deletedAt: { gte: new Date(writtenAt.getTime() + 1000) } };
  if ((await context.db.tombstone.count({ where })) === 0) return;
  throw new IbidError(
    "invalid_request",
    "This was deleted after the comment was written. Comment again to store it anew.",
  );
}
