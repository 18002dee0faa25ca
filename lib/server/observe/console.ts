import { Console } from "node:console";
import type { Log } from "../../base/log.ts";

const LONGEST_MESSAGE = 200;

/** A console that writes to the log. Next prints errors whole, and they can quote a query, and so a memory's text. */
export function consoleInto(log: Log): Console {
  const write =
    (level: "debug" | "warn" | "error") =>
    (...parts: unknown[]) => {
      const error = parts.find((part) => part instanceof Error);
      if (error) return log[level]({ error }, "a page failed");
      const [firstLine = ""] = parts
        .filter((part) => typeof part === "string")
        .join(" ")
        .split("\n");
      log[level](firstLine.slice(0, LONGEST_MESSAGE));
    };
  const debug = write("debug");
  const warn = write("warn");
  const error = write("error");
  return Object.assign(new Console(process.stderr), { debug, log: debug, info: debug, warn, error });
}
