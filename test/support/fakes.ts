import { generateKeyPairSync, randomBytes } from "node:crypto";

// Built at run time, so that nothing that looks like a credential is committed.

export const randomText = (length) =>
  `7a3B9${randomBytes(length).toString("base64url").replace(/[-_]/g, "x")}`.slice(0, length);

export const fakeGitHubToken = () => ["ghp", randomText(36)].join("_");

export const fakePrivateKey = () =>
  generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });
