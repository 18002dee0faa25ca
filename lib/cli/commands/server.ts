import { type Command, InvalidArgumentError } from "commander";
import { repeated } from "./arguments.ts";

const DEFAULT_FOLDER = "(default: IBID_DATA_DIR, or .ibid/data)";
const EMBEDDED_FOLDER = `the server's or the demo's, without DATABASE_URL ${DEFAULT_FOLDER}`;

function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(value);
}

export function addServerCommands(program: Command): void {
  program
    .command("serve")
    .description("run the server: pages, webhooks, API and jobs")
    .option("--port <number>", "port to listen on (default: PORT, or 3000)", port)
    .option("--host <address>", "address to listen on (default: HOST, or 127.0.0.1)")
    .option("--data-dir <folder>", `for the embedded database and the git cache ${DEFAULT_FOLDER}`)
    .action(async (options) => (await import("../serve.ts")).serve(options));

  program
    .command("demo")
    .description("run the server against a local stand-in for GitHub")
    .option("--port <number>", "port for Ibid; the stand-in takes the next, and 0 picks free ones", port, 3000)
    .option("--data-dir <folder>", "where the demo keeps its data", ".ibid/demo")
    .option("--repo <path>", "add a local git repository as acme/<its folder name>; repeatable", repeated)
    .option("--empty", "start with accounts but without the story's repositories")
    .option("--json", "print one line of JSON with the URLs and tokens")
    .action(async (options) => (await import("../demo.ts")).demo(options));

  program
    .command("backup")
    .description("write everything stored to one file, also while the server runs")
    .argument("<file>", "the file to write; an earlier one is replaced once the new one is whole")
    .option("--data-dir <folder>", EMBEDDED_FOLDER)
    .addHelpText("after", "\nIt reads DATABASE_URL and IBID_SECRET as the server does.")
    .action(async (file, options) => (await import("../backup.ts")).backup(file, options));

  program
    .command("restore")
    .description("load a backup into the embedded database or PostgreSQL, all or nothing")
    .argument("<file>", "a file that `ibid backup` wrote")
    .option("--data-dir <folder>", EMBEDDED_FOLDER)
    .option("--replace", "discard what the database holds")
    .option("--without-encrypted", "if the backup's IBID_SECRET is lost, go on without what it encrypted")
    .addHelpText(
      "after",
      `
It reads DATABASE_URL and IBID_SECRET as the server does. Stop the servers first.
If the backup was made under another IBID_SECRET, give that one as IBID_FORMER_SECRET.`,
    )
    .action(async (file, options) => (await import("../backup.ts")).restore(file, options));

  program
    .command("track")
    .description("follow line ranges from one commit to another: JSON Lines in, JSON Lines out, no server")
    .requiredOption("--git-dir <folder>", "a git directory, or the work tree that holds one")
    .addHelpText(
      "after",
      `
in   {"id":"a","fromCommit":"…","path":"src/a.ts","startLine":10,"endLine":14,"toCommit":"…"}
out  {"id":"a","status":"moved","path":"lib/a.ts","startLine":31,"endLine":35}`,
    )
    .action(async (options) => (await import("../track.ts")).track(options));

  program
    .command("triage")
    .description("tell which review comments state a lasting rule: JSON Lines in, JSON Lines out, no server")
    .addHelpText(
      "after",
      `
in   {"id":"a","body":"nit: we never log tokens here","path":"src/a.ts","diffHunk":"…","isReply":false}
out  {"id":"a","durable":true,"score":0.98,"fact":"We never log tokens.","subject":"logging","paths":[]}

Only "body" is required. "fact", "subject" and "paths" come only with a durable comment.`,
    )
    .action(async () => (await import("../triage.ts")).triageLines());
}
