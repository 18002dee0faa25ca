import { spawn } from "node:child_process";
import { once } from "node:events";
import { packagePath } from "../../lib/base/package-path.ts";

const bin = packagePath("dist", "ibid.cjs");

/** Runs the built `ibid`, with none of this process's settings. */
export function startIbid(args, variables = {}, cwd = undefined) {
  const child = spawn(process.execPath, [bin, ...args], { cwd, env: { PATH: process.env.PATH, ...variables } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  return {
    child,
    output,
    ended,
    /** The first line of standard output, which a server prints once it is ready. */
    ready: () =>
      new Promise((resolve, reject) => {
        child.stdout.on("data", () => output.stdout.includes("\n") && resolve(output.stdout.split("\n")[0]));
        ended.then(() => reject(new Error(`ibid ended early: ${output.stderr}`)), reject);
      }),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}
