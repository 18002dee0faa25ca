import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { rootCertificates } from "node:tls";

/** Makes git trust what Node does. Git's setting replaces its authorities, so it gets Node's own with the extra ones. */
export async function shareCertificatesWithGit(dataDir: string): Promise<void> {
  const { env } = process;
  // Node has already warned of a file that it cannot read.
  const extra = env.NODE_EXTRA_CA_CERTS && (await readFile(env.NODE_EXTRA_CA_CERTS, "utf8").catch(() => ""));
  if (!extra || env.GIT_SSL_CAINFO) return;
  const bundle = join(dataDir, "git-authorities.pem");
  await writeFile(bundle, [...rootCertificates, extra].join("\n"));
  env.GIT_SSL_CAINFO = bundle;
  env.GIT_PROXY_SSL_CAINFO ||= bundle;
}
