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
  if (/(?:^|\/)(?:\.aws\/credentials$|\.ssh(?:\/|$)|\.env\/)/.test(lowered)) return true;
  return !template.test(name) && sensitiveNames.some((pattern) => pattern.test(name));
}
