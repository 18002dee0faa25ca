import { randomBytes } from "node:crypto";
import type { Clock } from "../../base/clock.ts";
import type { Config } from "../../base/config.ts";
import { type Keyring, sha256 } from "../../base/keyring.ts";
import type { Log } from "../../base/log.ts";
import type { Db } from "../../db/database.ts";
import type { SetupStep } from "../../db/generated/enums.ts";
import type { SetupChoices } from "../../domain/setup.ts";

/** The setup's dependencies. There is no `Context` until the App exists. */
export interface SetupContext {
  config: Config;
  db: Db;
  keyring: Keyring;
  clock: Clock;
  log: Log;
  publicUrl: string;
}

export const SETUP_TOKEN_SECONDS = 24 * 3600;

/** Stores only the token's hash, in the database, so that every replica accepts it. */
export async function issueSetupToken(
  { db, clock }: SetupContext,
  step: SetupStep,
  choices?: SetupChoices,
): Promise<string> {
  const secret = randomBytes(32).toString("base64url");
  const now = clock.now();
  await db.setupToken.deleteMany({ where: { expiresAt: { lte: now } } });
  const expiresAt = new Date(now.getTime() + SETUP_TOKEN_SECONDS * 1000);
  await db.setupToken.create({ data: { hash: sha256(secret), step, choices, expiresAt } });
  return secret;
}

export function findSetupToken({ db, clock }: SetupContext, step: SetupStep, secret: unknown) {
  return db.setupToken.findFirst({ where: { hash: sha256(String(secret)), step, expiresAt: { gt: clock.now() } } });
}

/** Without a secret, it revokes all setup links. */
export async function withdrawLink({ db }: SetupContext, secret?: string): Promise<void> {
  await db.setupToken.deleteMany({ where: { step: "link", hash: secret && sha256(secret) } });
}
