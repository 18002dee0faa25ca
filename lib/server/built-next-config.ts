import { readFileSync } from "node:fs";
import { packagePath } from "../base/package-path.ts";

/**
 * The settings that the pages were built with, as JSON, which is how Next's own standalone server passes them. To read
 * next.config.ts instead, Next would load its native compiler, and download one where that optional package is missing.
 */
export function builtNextConfig(): string {
  const { config } = JSON.parse(readFileSync(packagePath(".next", "required-server-files.json"), "utf8"));
  return JSON.stringify(config);
}
