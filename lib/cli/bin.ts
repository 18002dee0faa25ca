#!/usr/bin/env node
// Built as CommonJS. An agent waits for its start-up hook, which so does without Node's module loader and compiler.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type * as Hook from "./context.ts";

function loadHook(): typeof Hook {
  const filename = join(__dirname, "context.cjs");
  // The build compiled it. Under any other Node, it is compiled as usual.
  const compiled = `${filename}.${process.version}-${process.platform}-${process.arch}`;
  const cachedData = existsSync(compiled) ? readFileSync(compiled) : undefined;
  return new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require, filename);
}

const [command, ...args] = process.argv.slice(2);
if (command === "context" && !args.includes("--help") && !args.includes("-h")) void loadHook().context(args);
else void import("./main.ts");
