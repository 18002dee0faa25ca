#!/usr/bin/env node
// An agent waits for its start-up hook, so the hook is one CommonJS file. Loading it through main.js, as ES modules,
// takes 324 ms of CPU for the whole run instead of 194 ms. `track` is over in a moment too, so it is built alike.
const [command, ...args] = process.argv.slice(2);
const [option, gitDir] = args;
if (command === "context" && !args.includes("--help") && !args.includes("-h")) {
  const hook: typeof import("./context.ts") = require("./context.cjs");
  void hook.context(args);
} else if (command === "track" && option === "--git-dir" && gitDir && args.length === 2) {
  const tool: typeof import("./track.ts") = require("./track.cjs");
  void tool.track({ gitDir });
} else void import("./main.js");
