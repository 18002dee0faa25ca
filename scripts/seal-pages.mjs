// Makes Next's output fit to hand to others: the same wherever it was built, and with no key that they would share.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/**
 * Next salts the ids of server actions with its encryption key. A fixed one lets replicas that were built apart answer
 * each other's pages. It encrypts nothing, since `sealPages` takes it out again.
 */
export const ACTION_SALT = createHash("sha256").update("ibid").digest("base64");

export function sealPages(root) {
  const output = join(root, ".next");
  const rewrite = (name, change) => writeFileSync(join(output, name), change(readFileSync(join(output, name), "utf8")));

  const links = existsSync(join(output, "node_modules")) ? readdirSync(join(output, "node_modules")) : [];
  if (links.length > 0) {
    throw new Error(
      `The pages reach ${links.join(", ")} through links, which \`npm pack\` drops. Import only their types, or add them to transpilePackages in next.config.ts.`,
    );
  }

  // Only an action that closes over variables needs the key. With none, Next refuses to render such an action.
  for (const extension of ["js", "json"]) {
    rewrite(`server/server-reference-manifest.${extension}`, (text) => text.replaceAll(ACTION_SALT, ""));
    rewrite(`required-server-files.${extension}`, (text) => text.replaceAll(JSON.stringify(resolve(root)), '"."'));
  }

  // These unlock draft mode and forced revalidation, which Ibid does not use. No header, sent or missing, equals false.
  const preview = { previewModeId: false, previewModeSigningKey: false, previewModeEncryptionKey: false };
  rewrite("prerender-manifest.json", (text) => JSON.stringify({ ...JSON.parse(text), preview }));
  rewrite("server/preview-props.json", () => JSON.stringify(preview));
}
