#!/usr/bin/env node
import { createRequire } from "node:module";
import { isIbidError } from "../base/errors.ts";
import type * as Hook from "./context.ts";
import { printRemark } from "./output.ts";

/** It is built into a file of its own, for speed. */
const loadHook = (): typeof Hook => createRequire(import.meta.url)("./context.cjs");

try {
  const [command, ...args] = process.argv.slice(2);
  const [option, gitDir, ...rest] = args;
  // `track` and `context` are over in a moment, so their usual forms do not wait for the parser to load.
  const isPlainTrack = command === "track" && option === "--git-dir" && gitDir && rest.length === 0;
  const isHook = command === "context" && !args.includes("--help") && !args.includes("-h");
  if (isPlainTrack) await (await import("./track.ts")).track({ gitDir });
  else if (isHook) await loadHook().context(args);
  else await (await import("./program.ts")).parseAndRun();
} catch (error) {
  const isExplained = error instanceof Error && (error.name === "SetupError" || error.name === "Unreachable");
  if (isIbidError(error)) printRemark(`${error.message} (${error.code})`);
  else if (isExplained) printRemark(error.message);
  else console.error(error);
  process.exit(1);
}
