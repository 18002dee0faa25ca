// Builds what is missing, then runs `ibid` with the given arguments, if there are any.
import { buildAll, buildServer } from "./steps.mjs";

// An audit needs no pages, which take longest to build.
await (process.argv[2] === "audit" ? buildServer : buildAll)({ tools: "if needed" });
if (process.argv.length > 2) {
  // npm moves to the package's folder, but relative paths mean the folder that the user is in.
  process.chdir(process.env.INIT_CWD ?? process.cwd());
  await import("../dist/ibid.cjs");
}
