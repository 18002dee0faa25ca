#!/usr/bin/env node
import { isIbidError } from "../base/errors.ts";

try {
  const [command, option, gitDir, ...rest] = process.argv.slice(2);
  // `track` is over in a moment, so its usual form does not wait for the parser to load.
  const isPlainTrack = command === "track" && option === "--git-dir" && gitDir && rest.length === 0;
  if (isPlainTrack) await (await import("./track.ts")).track({ gitDir });
  else await (await import("./program.ts")).parseAndRun();
} catch (error) {
  const isExplained = error instanceof Error && (error.name === "SetupError" || error.name === "Unreachable");
  console.error(isIbidError(error) ? `${error.message} (${error.code})` : isExplained ? error.message : error);
  process.exit(1);
}
