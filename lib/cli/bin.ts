#!/usr/bin/env node
// An agent waits for its start-up hook, so the hook is one CommonJS file. Loading it through main.js, as ES modules,
// takes 324 ms of CPU for the whole run instead of 194 ms.
const [command, ...args] = process.argv.slice(2);
if (command === "context" && !args.includes("--help") && !args.includes("-h")) {
  const hook: typeof import("./context.ts") = require("./context.cjs");
  void hook.context(args);
} else void import("./main.js");
