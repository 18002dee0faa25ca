import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { addDays } from "../../lib/base/clock.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { resolveCitation } from "../../lib/citations/resolve.ts";
import { statementKey } from "../../lib/domain/statement.ts";
import { rememberPerson } from "../../lib/operations/accounts/sign-in.ts";
import { createToken } from "../../lib/operations/admin/tokens.ts";
import { prepareVerdict } from "../../lib/operations/facts/stored-verdict.ts";
import { writeFacts } from "../../lib/operations/facts/write-facts.ts";
import { findRepository } from "../../lib/operations/repositories/open-repository.ts";
import { findCommit, readerOf } from "../../lib/operations/repositories/resolve-ref.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { scratchFolder } from "../support/scratch.ts";

/** A server in this process, on an embedded database of its own, with one repository of these files. */
export async function benchServer(files) {
  const folder = scratchFolder();
  const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
  const variables = {
    ...serverVariables(sandbox),
    PORT: "0",
    IBID_DATA_DIR: join(folder.path, "server"),
    IBID_RATE_LIMIT: "0",
  };
  // The log is written as usual, but not between the results.
  const log = createLog("info", createWriteStream(join(folder.path, "log")));
  const server = await startServer(loadConfig(variables), { log });
  const { context } = server;
  sandbox.connect({ appUrl: server.url });
  const owner = sandbox.as("org-owner");
  const repo = await owner.createRepository("acme", "bench");

  const bench = {
    context,
    url: server.url,
    cloneUrl: (name) => `${sandbox.url.replace("//", `//x-access-token:${sandbox.users.writer.token}@`)}/${name}.git`,
    repository: () => findRepository(context, repo),
    async addRepository(name) {
      const added = await owner.createRepository("acme", name);
      await owner.push(added, { files });
      return added;
    },
    /** Pushes, and returns a function that delivers the webhook and waits until its job is done. */
    async push(changes) {
      sandbox.webhooks.hold();
      await owner.push(repo, { files: changes });
      const [delivery] = sandbox.webhooks.release();
      return async () => {
        await sandbox.webhooks.send(delivery);
        while (await context.db.delivery.count({ where: { id: delivery.id, state: "waiting" } })) await delay(5);
      };
    },
    /** Anchors and verifies facts as a store does, but writes them in bulk. */
    async seed(facts) {
      const repository = await bench.repository();
      const [reader, commit, now] = [readerOf(context, repository), await findCommit(context, repository), new Date()];
      const common = {
        scope: "repository",
        repositoryId: repository.id,
        subject: "bench",
        reason: "",
        globs: [],
        writtenBy: "machine",
        createdAt: now,
      };
      const billing = { billingType: "organization", billingId: repository.ownerId, expiresAt: addDays(now, 90) };
      for (let from = 0; from < facts.length; from += 500) {
        const rows = facts.slice(from, from + 500).map(async ({ text, ...place }, index) => {
          const citations = [
            await resolveCitation({ reader, fact: text, commit, refName: "main" }, { type: "file", ...place }),
          ];
          const verdict = await prepareVerdict(reader, { text, citations }, commit);
          return {
            ...common,
            ...billing,
            ...verdict(repository),
            id: randomUUID(),
            // No two are stored at the same moment.
            usefulness: 1 + (from + index) / 1e6,
            text,
            statementKey: statementKey(text, []),
          };
        });
        const data = await Promise.all(rows);
        await writeFacts(context, repository.id, ({ tx }) => tx.memory.createMany({ data }));
      }
    },
    /** Copies the one stored fact until there are this many. */
    async multiply(count) {
      for (let done = 1; done < count; done += 5000) {
        await context.db.$executeRaw`
          INSERT INTO "Memory" SELECT copy.* FROM (SELECT m FROM "Memory" m LIMIT 1) first, generate_series(1, ${Math.min(5000, count - done)}::int) n,
            jsonb_populate_record(first.m, jsonb_build_object('id', gen_random_uuid(), 'statementKey', n + ${done}::int)) copy`;
      }
    },
    async tokenOf(login) {
      const actor = await rememberPerson(context, { userId: BigInt(sandbox.users[login].id), login });
      return (await createToken(context, actor, { type: "user" }, { name: "bench", scope: "admin" })).token;
    },
    async apiOf(login) {
      const headers = { authorization: `Bearer ${await bench.tokenOf(login)}` };
      return (method, path, body?) =>
        fetch(`${server.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    },
    /** Stops this server, and returns the settings for another on its data. */
    async handOver() {
      await server.close();
      return variables;
    },
    async close() {
      await server.close();
      await sandbox.close();
      folder.remove();
    },
  };
  await (await bench.push(files))();
  return bench;
}
