import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, inject, vi } from "vitest";
import { addDays } from "../../lib/base/clock.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { personActor } from "../../lib/domain/access.ts";
import { rememberPerson } from "../../lib/operations/accounts/sign-in.ts";
import { createToken } from "../../lib/operations/admin/tokens.ts";
import { bindOperations } from "../../lib/operations/index.ts";
import { OPERATOR, serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startPages } from "../../lib/server/pages.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { administration } from "./administration.ts";
import { databaseVariables } from "./database.ts";
import { apiClient } from "./http.ts";
import { startModelServer } from "./model-server.ts";
import { scratchFolder } from "./scratch.ts";

export const HTTP_FILE =
  'import { get } from "./net.ts";\n\nexport const API_TIMEOUT = 5;\n\nexport const fetchOrder = (id) => get(id);\n';
export const TIMEOUT_FACT = { fact: "The API timeout is 5 seconds", citations: "src/http.ts:3" };

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** A real server in this process, on a real database and a sandbox, for the tests of one file. */
export function useStack({ variables = {}, retry = undefined, pages = false } = {}) {
  let daysAhead = 0;
  let repositories = 0;
  let modelServer;
  const tokens = {};
  const stack = {
    ...administration(() => stack),
    logLines: [],
    api: (login) => apiClient(stack.url, tokens[login]),
    github: (login) => stack.sandbox.as(login),
    actor: (login) => personActor(BigInt(stack.sandbox.users[login].id), login, "page"),
    /** The operations, as the pages call them for someone who is signed in. */
    as(login) {
      const actor = stack.actor(login);
      const operations = Object.entries(bindOperations(stack.context));
      return Object.fromEntries(operations.map(([name, operation]) => [name, operation.bind(null, actor)]));
    },
    advanceDays: (days) => {
      daysAhead += days;
    },

    /** The one stand-in for a model's provider, started when first wanted. */
    modelServer() {
      modelServer ??= startModelServer();
      return modelServer;
    },

    /** Chooses that stand-in and allows it in the organization. Returns it, with no requests and answering "no rule". */
    async allowModel(organization = "acme") {
      const model = await stack.modelServer();
      model.answer({ durable: false });
      await stack.as(OPERATOR).chooseModel(model.choice());
      await stack.policy(organization, { model: true });
      model.requests.length = 0;
      return model;
    },

    /** Waits until every job has ended. */
    settled: () =>
      eventually(async () => {
        const waiting = await stack.context.db.$queryRaw`SELECT name FROM pgboss.job WHERE state <= 'active'`;
        expect(waiting).toEqual([]);
      }),

    async repository(files = { "src/http.ts": HTTP_FILE }, { owner = "acme", ...options } = {}) {
      const admin = stack.github(owner === "acme" ? "org-owner" : `${owner}-owner`);
      const repo = await admin.createRepository(owner, `project-${++repositories}`, options);
      if (files) await stack.sandbox.admin.commit(admin.login, repo, { files });
      return repo;
    },

    push: (repo, files, options = {}) => stack.sandbox.admin.commit("writer", repo, { files, ...options }),

    async store(repo, request, login = "writer") {
      const { status, body } = await stack.api(login).post(`/repos/${repo}/facts`, request);
      expect(status, body.detail).toBeLessThan(300);
      return body.memory;
    },

    async list(repo, query = "") {
      const { status, body } = await stack.api("org-owner").get(`/repos/${repo}/facts?${query}`);
      expect(status, body.detail).toBe(200);
      return body.items;
    },

    get: async (id, ref = "") => (await stack.api("writer").get(`/memories/${id}?ref=${encodeURIComponent(ref)}`)).body,

    recall: async (repository, request = {}) =>
      (await stack.api("reader").post("/recall", { repository, ...request })).body,

    /** A pull request that makes these changes on a new branch. */
    async pull(repo, files, branch = "change") {
      await stack.push(repo, files, { branch, from: "main" });
      return stack.github("writer").openPull(repo, { head: branch });
    },

    /** The one check run on a pull request's head, with its annotations, once Ibid has finished. */
    async check(repo, number) {
      await stack.settled();
      const get = async (path) => (await stack.github("org-owner").request("GET", `/repos/${repo}/${path}`)).body;
      const { head } = await get(`pulls/${number}`);
      const { check_runs: runs } = await get(`commits/${head.sha}/check-runs?filter=all`);
      expect(runs).toHaveLength(1);
      const [{ output, ...run }] = runs;
      const annotations = [];
      for (let page = 1; annotations.length < output.annotations_count; page++)
        annotations.push(...(await get(`check-runs/${run.id}/annotations?per_page=100&page=${page}`)));
      return { ...run, ...output, annotations };
    },

    /** What Ibid has said on a pull request, once it has finished. */
    async replies(repo, number) {
      await stack.settled();
      const owner = stack.github("org-owner");
      const comments = [
        ...(await owner.listReviewComments(repo, number)),
        ...(await owner.listIssueComments(repo, number)),
      ];
      return comments.filter(({ user }) => user.type === "Bot").map(({ body }) => body);
    },
  };

  const folder = scratchFolder();
  let server;
  beforeAll(async () => {
    const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
    const dataDir = join(folder.path, "server");
    const template = inject("embeddedTemplate");
    if (template) cpSync(template, dataDir, { recursive: true });
    const settings = {
      ...serverVariables(sandbox),
      ...(await databaseVariables({ migrated: true })),
      PORT: "0",
      IBID_DATA_DIR: dataDir,
    };
    const config = loadConfig({ ...settings, ...variables });
    server = await startServer(config, {
      clock: { now: () => addDays(new Date(), daysAhead) },
      log: createLog("debug", { write: (line) => stack.logLines.push(line) }),
      retry,
      startPages: pages ? startPages : undefined,
    });
    Object.assign(stack, {
      sandbox,
      config,
      dataDir,
      url: server.url,
      context: server.context,
      stopServer: server.close,
    });
    sandbox.connect({ appUrl: server.url });
    await server.caughtUp;
    await sandbox.announceInstallations();
    for (const { id, login } of Object.values(sandbox.users)) {
      const actor = await rememberPerson(server.context, { userId: BigInt(id), login });
      tokens[login] = (
        await createToken(server.context, actor, { type: "user" }, { name: "test", scope: "admin" })
      ).token;
    }
  });
  afterEach(() => {
    stack.sandbox.faults.clear();
    stack.sandbox.webhooks.release();
  });
  afterAll(async () => {
    await (await modelServer)?.close();
    await server?.close();
    await stack.sandbox?.close();
    folder.remove();
  });
  return stack;
}
