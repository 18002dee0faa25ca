import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { ownProgram } from "../../lib/client/setup/own-command.ts";
import { scratchFolder } from "../support/scratch.ts";
import { clients } from "./clients.ts";
import { mockModel } from "./mock-model.ts";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo") || !process.env.CLIENTS_FOLDER)
  throw new Error("A vendor's client must not reach a network. Run `npm run test:clients`.");

function write(path, content, mode = 0o600) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode });
}

/** A person's machine with one client: a fresh home, no inherited variable, a made-up key, and a clone of `remote`. */
export async function workstation(name, remote) {
  const client = clients[name];
  const scratch = scratchFolder();
  const [home, root, bin, inputs] = ["home", "shop", "bin", "inputs"].map((part) =>
    join(realpathSync(scratch.path), part),
  );
  let answer;
  const model = await mockModel((...request) => answer(...request));
  onTestFinished(() => {
    model.close();
    scratch.remove();
  });

  const given = { url: model.url, key: randomBytes(12).toString("hex"), root };
  for (const folder of [home, root, inputs]) mkdirSync(folder);
  for (const [path, content] of Object.entries(client.home(given))) write(join(home, path), content);
  // Keeps each hook's input. The long timeout is for a busy machine.
  const wrapper = `#!/bin/sh
if [ "$1" = context ]; then input="${inputs}/$(date +%s%N)-$3"; cat > "$input"; exec < "$input"; fi
IBID_HOOK_TIMEOUT_SECONDS=30 exec "${process.execPath}" "${ownProgram()}" "$@"
`;
  write(join(bin, "ibid"), wrapper, 0o700);

  const PATH = `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`;
  const environment = (cwd, variables) => ({ HOME: home, PWD: cwd, PATH, ...variables });
  const run = ([command, ...args], variables = {}, cwd = root) =>
    new Promise((resolve, reject) => {
      const env = environment(cwd, variables);
      const child = execFile(command, args, { cwd, env, timeout: 150_000 }, (error, stdout, stderr) =>
        error ? reject(new Error(`${error.message}\n${stdout}\n${stderr}`)) : resolve(stdout),
      );
      child.stdin.end();
    });
  await run(["git", "clone", remote, "."]);

  return {
    client,
    home,
    root,
    ibid: (...args) => run(["ibid", ...args]),
    signIn: (settings) => write(join(home, ".config/ibid/settings.json"), settings),
    removeIbid: () => rmSync(join(bin, "ibid")),
    replaceIbid: (change) => write(join(bin, "ibid"), change(wrapper), 0o700),
    /** What the client gave its hooks, in order, and the `--client` of each. */
    hookInputs: () =>
      readdirSync(inputs)
        .sort()
        .map((file) => ({
          as: file.replace(/^\d+-/, ""),
          input: JSON.parse(readFileSync(join(inputs, file), "utf8")),
        })),
    /** Runs a session in which the model gives these replies in turn, or a function's, and returns each request that it got, as JSON. */
    async session(prompt, replies, { variables = {}, cwd = root, staysOpen = false } = {}) {
      const requests = [];
      answer = (body) => {
        requests.push(JSON.stringify(body));
        const reply = Array.isArray(replies) ? replies[requests.length - 1] : replies(requests.at(-1));
        return reply ?? { text: "Nothing more." };
      };
      const env = { ...client.env(given), ...variables };
      if (staysOpen && client.serve) {
        const [command, ...args] = client.serve;
        const served = spawn(command, args, { cwd, env: environment(cwd, env), stdio: ["ignore", "pipe", "ignore"] });
        onTestFinished(() => void served.kill("SIGKILL"));
        await once(served.stdout, "data");
        await run([...client.command(prompt), ...client.attach], env, cwd);
        await vi.waitUntil(() => requests.length >= replies.length, { timeout: 30_000 });
        // Time for a second send-back, which must not come.
        await delay(3000);
      } else await run(client.command(prompt), env, cwd);
      return requests;
    },
  };
}
