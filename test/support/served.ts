import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { systemClock } from "../../lib/base/clock.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { rememberPerson } from "../../lib/operations/accounts/sign-in.ts";
import { createToken } from "../../lib/operations/admin/tokens.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { apiClient } from "./http.ts";
import { scratchFolder } from "./scratch.ts";

/** A sandbox and the settings for a real `ibid serve` beside it. It uses no test runner, so a benchmark can have one too. */
export async function prepareServed(variables = {}) {
  const folder = scratchFolder();
  const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
  const dataDir = join(folder.path, "server");
  const settings = {
    ...serverVariables(sandbox),
    IBID_SECRET: randomBytes(32).toString("hex"),
    IBID_DATA_DIR: dataDir,
    ...variables,
  };
  let repositories = 0;
  let ended;

  const served = {
    folder: folder.path,
    dataDir,
    settings,
    sandbox,
    tokens: {},
    url: "",
    child: undefined,
    log: "",
    api: (login) => apiClient(served.url, served.tokens[login]),

    /** The embedded database can be opened only while the server is not running. */
    async withDatabase(work) {
      const database = await openDatabase(loadConfig(settings), createLog("silent"));
      try {
        return await work(database.db);
      } finally {
        await database.close();
      }
    },

    async issueTokens(db) {
      const context = { db, clock: systemClock };
      for (const { id, login } of Object.values(sandbox.users)) {
        const actor = await rememberPerson(context, { userId: BigInt(id), login });
        served.tokens[login] = (
          await createToken(context, actor, { type: "user" }, { name: "test", scope: "admin" })
        ).token;
      }
    },

    /** `wrapper` is a command that ends by becoming the server, as `prlimit` does. */
    async start(wrapper = [], port = 0) {
      const [command, ...args] = [
        ...wrapper,
        process.execPath,
        packagePath("dist", "ibid.cjs"),
        "serve",
        `--port=${port}`,
      ];
      const child = spawn(command, args, { env: { PATH: process.env.PATH, TMPDIR: folder.path, ...settings } });
      served.child = child;
      ended = once(child, "exit");
      child.stderr.on("data", (chunk) => {
        served.log += chunk;
      });
      const early = ended.then(() => Promise.reject(new Error(`ibid ended early: ${served.log}`)));
      const [line] = await Promise.race([once(child.stdout, "data"), early]);
      served.url = /http\S+/.exec(line)[0];
      sandbox.connect({ appUrl: served.url });
    },

    isAlive: () => served.child.exitCode === null && served.child.signalCode === null,

    async stop(signal = "SIGKILL") {
      served.child?.kill(signal);
      return (await ended)?.[0];
    },

    /** Its events are lost, so Ibid hears of it only when asked, or when it next compares itself with GitHub. */
    async repository(files) {
      const owner = sandbox.as("org-owner");
      sandbox.webhooks.hold();
      const name = await owner.createRepository("acme", `project-${++repositories}`);
      await owner.push(name, { files });
      sandbox.webhooks.release();
      const { id } = (await owner.request("GET", `/repos/${name}`)).body;
      return { name, id, mirror: join(dataDir, "mirrors", `${id}.git`) };
    },

    /** A push whose event is lost, so that only a request makes Ibid fetch it. */
    async pushQuietly({ name }, files, options = {}) {
      sandbox.webhooks.hold();
      const commit = await sandbox.as("writer").push(name, { files, ...options });
      sandbox.webhooks.release();
      return commit;
    },

    /** The sandbox's own pushes go through git too, so a fault begins between the push and its event. */
    async pushThen({ name }, files, beforeEvent) {
      sandbox.webhooks.hold();
      await sandbox.as("writer").push(name, { files });
      beforeEvent();
      for (const delivery of sandbox.webhooks.release()) await sandbox.webhooks.send(delivery);
    },

    async close() {
      await served.stop();
      await sandbox.close();
      folder.remove();
    },
  };
  return served;
}
