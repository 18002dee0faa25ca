// npm runs this before it packs or links Ibid, before it installs it from git, and after `npm install` in a clone.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { buildAll, root } from "./steps.mjs";

const { env } = process;

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone. Under `npm install -g` that inherits the flag, and
 * links the clone into the very place where the package is about to be unpacked, so all would be deleted with the clone.
 * This puts a folder back. Nothing else is being unpacked there meanwhile, because npm unpacks a package that has
 * bundleDependencies before its dependencies: that is why package.json bundles one.
 */
function undoGlobalLinkToTemporaryClone() {
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return false;
  const place = join(env.npm_config_global_prefix, "lib", "node_modules", env.npm_package_name);
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return false;
  unlinkSync(place);
  mkdirSync(place);
  return true;
}

/** A clone's own install may have left the build tools out on purpose, and its commands build when they need to. */
const isOwnInstall = ["install", "ci"].includes(env.npm_command) && env.npm_package_resolved === undefined;

// For a git URL npm runs this a second time, just before it packs the clone, and that run builds.
if (!undoGlobalLinkToTemporaryClone() && !isOwnInstall) await buildAll({ tools: "if needed" });
