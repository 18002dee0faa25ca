import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { packagePath } from "../../lib/base/package-path.ts";
import { startIbid } from "./process.ts";
import { scratchFolder } from "./scratch.ts";
import { callTool } from "./tool-text.ts";

/** A writer's clone of a new repository, on a machine of its own. */
export async function machineOf(stack, files?) {
  const repo = await stack.repository(files);
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const root = join(folder.path, "clone");
  const tokenOf = async (scope) =>
    (await stack.api("writer").post("/user/tokens", { name: "client", scope })).body.token;
  // The scope that `ibid login` gives, with which every command must work.
  const token = await tokenOf("memory");
  const env = {
    PATH: process.env.PATH,
    IBID_HOME: join(folder.path, "home"),
    IBID_URL: stack.url,
    IBID_TOKEN: token,
    // A busy machine must not make a hook give up.
    IBID_HOOK_TIMEOUT_SECONDS: "60",
  };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) =>
    promisify(execFile)("git", [...identity, ...args], { cwd: root, env: { ...env, GIT_CONFIG_GLOBAL: devNull } });
  const url = new URL(`${stack.sandbox.url}/${repo}.git`);
  Object.assign(url, { username: "x-access-token", password: stack.sandbox.users.writer.token });
  mkdirSync(root);
  await git("clone", url.href, ".");

  /** Its standard input stays open. */
  function ibid(args, { variables = {}, input = undefined, cwd = root } = {}) {
    const { child, ended } = startIbid(args, { ...env, ...variables }, cwd);
    if (input) child.stdin.write(JSON.stringify(input));
    return ended;
  }
  return {
    repo,
    root,
    home: env.IBID_HOME,
    git,
    ibid,
    outside: folder.path,
    json: async (...args) => JSON.parse((await ibid([...args, "--output", "json"])).stdout),
    write(path, content) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    },
    async agent(flags = [], variables = {}, approves = false) {
      const client = new Client({ name: "test", version: "1" }, { capabilities: approves ? { elicitation: {} } : {} });
      if (approves) client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
      const args = [packagePath("dist", "ibid.cjs"), "mcp", ...flags];
      const approver = approves ? { IBID_TOKEN: await tokenOf("admin") } : {};
      onTestFinished(() => client.close());
      await client.connect(
        new StdioClientTransport({
          command: process.execPath,
          args,
          cwd: root,
          env: { ...env, ...approver, ...variables },
        }),
      );
      const call = (name, args?) => callTool(client, name, args);
      return {
        client,
        call,
        facts: async (args?) => (await call("read_memories", args)).facts,
      };
    },
  };
}

export async function fakeServer(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
