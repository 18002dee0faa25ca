import { createCipheriv, createDecipheriv, createHash, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { orUndefined } from "./or-undefined.ts";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encryption, keyed hashes and the session secret. Each has its own key, derived from IBID_SECRET. */
export type Keyring = ReturnType<typeof createKeyring>;

export function deriveKey(secret: string, use: "seal" | "hash" | "session"): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "ibid", use, 32));
}

/** A database restored under another secret passes its old `hashKey`, since stored hashes cannot be recomputed. */
export function createKeyring(secret: string, hashKey = deriveKey(secret, "hash")) {
  const sealKey = deriveKey(secret, "seal");
  return {
    seal: (plain: string | Uint8Array): Uint8Array<ArrayBuffer> => seal(sealKey, plain),
    /** Decrypts. Throws if the bytes were altered or encrypted under another secret. */
    open: (sealed: Uint8Array) => unseal(sealKey, sealed).toString(),
    keyedHash: (text: string) => createHmac("sha256", hashKey).update(text).digest("hex"),
    sessionSecret: deriveKey(secret, "session").toString("hex"),
  };
}

export function seal(key: Buffer, plain: string | Uint8Array): Buffer<ArrayBuffer> {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", key, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

function unseal(key: Buffer, sealed: Uint8Array): Buffer {
  const decipher = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
}

/** Undefined if the bytes were altered or encrypted under another key. */
export function tryUnseal(key: Buffer, sealed: Uint8Array): Buffer | undefined {
  return orUndefined(() => unseal(key, sealed));
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
