import { globMatcher } from "../globs.ts";

const sensitiveNames = [
  /^\.env/,
  /\.env$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$/,
  /^(?:\.netrc|\.pgpass|\.htpasswd|\.git-credentials|\.pypirc|credentials\.json)$/,
];

const template = /^\.env.*\.(?:example|sample|template|dist)$|^(?:example|sample)\.env$/;

export function isSensitivePath(path: string): boolean {
  const lowered = path.toLowerCase();
  const name = lowered.slice(lowered.lastIndexOf("/") + 1);
  if (/(?:^|\/)(?:\.aws\/credentials$|\.ssh\/|\.env\/)/.test(lowered)) return true;
  return !template.test(name) && sensitiveNames.some((pattern) => pattern.test(name));
}

/** As in .gitignore: a glob with no inner slash matches at any depth, and one that matches a folder covers all in it. */
export function matchesSensitiveGlob(path: string, globs: string[]): boolean {
  if (globs.length === 0) return false;
  const patterns = globs.flatMap((glob) => {
    const bare = glob.toLowerCase().replace(/\/+$/, "");
    const rooted = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return [rooted, `${rooted}/**`];
  });
  return globMatcher([path.toLowerCase()], true)(patterns);
}
