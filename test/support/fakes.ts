import { generateKeyPairSync, randomBytes } from "node:crypto";

// Built at run time, so that nothing that looks like a credential is committed.

export const randomText = (length) =>
  `7a3B9${randomBytes(length).toString("base64url").replace(/[-_]/g, "x")}`.slice(0, length);

export const fakeGitHubToken = () => ["ghp", randomText(36)].join("_");

export const fakePrivateKey = () =>
  generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });

/** Passes the Luhn check, and has none of the patterns of a published test number. */
export function fakeCardNumber() {
  const digits = Array.from({ length: 15 }, (_, index) => (4 + index * 7) % 10);
  const sum = digits.reduce((total, digit, index) => total + (index % 2 ? digit : (digit * 2) % 9 || digit), 0);
  return `${digits.join("")}${(10 - (sum % 10)) % 10}`.match(/\d{4}/g).join(" ");
}
