import { randomBytes } from "node:crypto";
import type { Config } from "../../base/config.ts";
import { sha256 } from "../../base/keyring.ts";
import type { SetupStep } from "../../db/generated/enums.ts";
import type { SetupChoices } from "../../domain/setup.ts";
import type { Context } from "../context.ts";

/** The setup's dependencies. There is no `Context` until the App exists. */
export interface SetupContext extends Pick<Context, "db" | "keyring" | "clock" | "log" | "publicUrl"> {
  config: Config;
}

export const SETUP_TOKEN_SECONDS = 24 * 3600;

/** Stores only the token's hash, in the database, so that every replica accepts it. */
export async function issueSetupToken({ db, clock }: SetupContext, step: SetupStep, choices?: SetupChoices) {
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
