import { isIbidError } from "../base/errors.ts";
import { printNotice } from "./output.ts";

try {
  const [command, ...args] = process.argv.slice(2);
  const [option] = args;
  // A hook runs at every prompt, so it does not wait for Commander to load.
  const isRecord = command === "history" && option === "record" && !args.includes("--help") && !args.includes("-h");
  if (isRecord) await (await import("./record.ts")).record(args.slice(1));
  else await (await import("./program.ts")).parseAndRun();
} catch (error) {
  const isExplained = error instanceof Error && (error.name === "SetupError" || error.name === "Unreachable");
  if (isIbidError(error)) printNotice(`${error.message} (${error.code})`);
  else if (isExplained) printNotice(error.message);
  else printNotice((await import("node:util")).inspect(error));
  process.exit(1);
}
