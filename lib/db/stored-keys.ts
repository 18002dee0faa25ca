import { createKeyring, deriveKey, type Keyring, seal, tryUnseal } from "../base/keyring.ts";
import type { Log } from "../base/log.ts";
import { hasTable, type Queryable } from "./sql.ts";

/** "hash" is the hash key from a backup. "proof" is an empty value, encrypted under the last server's secret. */
type Use = "hash" | "proof";

/** Undefined if there is none, and null if this secret cannot decrypt it. */
async function readKey(client: Queryable, secret: string, use: Use): Promise<Buffer | null | undefined> {
  if (!(await hasTable(client, '"InheritedKey"'))) return undefined;
  const { rows } = await client.query('SELECT "sealedKey" FROM "InheritedKey" WHERE use = $1', [use]);
  return rows[0] && (tryUnseal(deriveKey(secret, "seal"), rows[0].sealedKey) ?? null);
}

async function writeKey(client: Queryable, secret: string, use: Use, key: Buffer | string): Promise<void> {
  await client.query(
    `INSERT INTO "InheritedKey" (use, "sealedKey") VALUES ($1, $2)
     ON CONFLICT (use) DO UPDATE SET "sealedKey" = excluded."sealedKey"`,
    [use, seal(deriveKey(secret, "seal"), key)],
  );
}

export async function isOtherSecret(client: Queryable, secret: string): Promise<boolean> {
  return (await readKey(client, secret, "proof")) === null;
}

export async function hashKeyOf(client: Queryable, secret: string): Promise<Buffer> {
  return (await readKey(client, secret, "hash")) ?? deriveKey(secret, "hash");
}

export async function inheritHashKey(client: Queryable, secret: string, hashKey: Buffer): Promise<void> {
  await writeKey(client, secret, "hash", hashKey);
  await writeKey(client, secret, "proof", "");
}

/** An inherited key that cannot be decrypted is left unchanged, so that returning to the right secret recovers it. */
export async function loadKeyring(client: Queryable, secret: string, log: Log): Promise<Keyring> {
  if (await isOtherSecret(client, secret)) {
    log.warn(
      "IBID_SECRET has changed: what the former one encrypted is unreadable, and deleted rules may be learned again",
    );
  }
  return createKeyring(secret, await hashKeyOf(client, secret));
}

/** Call it only once start-up has accepted the secret, or a backup would take a wrong secret for the server's. */
export function recordSecret(client: Queryable, secret: string): Promise<void> {
  return writeKey(client, secret, "proof", "");
}
