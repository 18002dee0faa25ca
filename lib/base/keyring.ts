import { createCipheriv, createDecipheriv, createHash, createHmac, hkdfSync, randomBytes } from "node:crypto";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Everything that is keyed by IBID_SECRET. Each use has its own derived key. */
export interface Keyring {
  seal(plain: string | Uint8Array): Uint8Array<ArrayBuffer>;
  /** Throws if the bytes were altered or sealed under another secret. */
  open(sealed: Uint8Array): string;
  keyedHash(text: string): string;
  sessionSecret: string;
}

export function createKeyring(secret: string): Keyring {
  const derive = (use: string) => Buffer.from(hkdfSync("sha256", secret, "ibid", use, 32));
  const sealKey = derive("seal");
  const hashKey = derive("hash");
  return {
    seal(plain) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv("aes-256-gcm", sealKey, nonce);
      return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    },
    open(sealed) {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv("aes-256-gcm", sealKey, nonce, { authTagLength: TAG_BYTES });
      decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    },
    keyedHash: (text) => createHmac("sha256", hashKey).update(text).digest("hex"),
    sessionSecret: derive("session").toString("hex"),
  };
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
