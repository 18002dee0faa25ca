import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { restoreBackup } from "../../lib/backup/restore.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { sha256 } from "../../lib/base/keyring.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { readBackup, rewriteBackup } from "../support/backups.ts";
import { apiClient } from "../support/http.ts";
import { plainDatabase, variablesOf } from "../support/plain-database.ts";
import { createShop, expectReleasedRows, released, unpackDataFolder } from "../support/released.ts";
import { scratchFolder } from "../support/scratch.ts";
import { eventually } from "../support/stack.ts";

const backup = readBackup(released("ibid.backup"));
const FACTS = "/repos/acme/shop/facts";
const TIMEOUT = "The API timeout is 5 seconds";
const PRUNE = "Delete merged branches with `git branch -D`";
const MONEY = "Convert amounts with toMinorUnits";
const CENTS = "Rules › Amounts are integer cents.";
const QUEUE = "The queue drains in batches of 50";

const sources = {
  async "data folder"(dataDir) {
    unpackDataFolder(dataDir);
    return { dataDir };
  },
  async backup(dataDir) {
    const place = inject("postgresSocket") ? await plainDatabase(dataDir) : { dataDir };
    await restoreBackup(place, released("ibid.backup"));
    return place;
  },
};

describe.each(Object.keys(sources))("the %s of release 0.1.0", { timeout: 300_000 }, (source) => {
  const folder = scratchFolder();
  let place;
  let sandbox;
  let server;
  const token = (name) => apiClient(server.url, `ibid_${sha256(name).slice(0, 48)}`);
  const api = (login) => token(`Scripts of ${login}`);
  const find = async (text) => (await api("writer").get(FACTS)).body.items.find(({ fact }) => fact === text);

  beforeAll(async () => {
    place = await sources[source](join(folder.path, "data"));
  }, 300_000);
  afterAll(async () => {
    await server?.close();
    await sandbox?.close();
    folder.remove();
  });

  test("has every row after the migrations", async () => {
    const { pool, close } = await openDatabase(place, createLog("silent"));
    await expectReleasedRows(pool, backup).finally(close);
    expect(backup.tables.Memory.rows).toHaveLength(18);
  });

  describe("when served on the day that it was written", () => {
    beforeAll(async () => {
      sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
      sandbox.webhooks.hold();
      await createShop(sandbox, folder.path);
      sandbox.webhooks.release();
      const behind = Date.now() - Date.parse(backup.header.createdAt);
      server = await startServer(loadConfig({ ...serverVariables(sandbox), ...variablesOf(place), PORT: "0" }), {
        clock: { now: () => new Date(Date.now() - behind) },
        log: createLog("silent"),
      });
      sandbox.connect({ appUrl: server.url });
      await server.caughtUp;
      // Its rules are read again, and the one that it has keeps its id.
      await eventually(async () => expect((await find(CENTS))?.id).toBe("d021505d-cc2d-48cc-9c10-e867153ca18d"));
    }, 300_000);

    test("has its facts in their states, with their verdicts", async () => {
      const verdicts = async (state) => {
        const { items } = (await api("writer").get(`${FACTS}?state=${state}`)).body;
        return Object.fromEntries(items.map(({ fact, verification }) => [fact, verification]));
      };
      expect(await verdicts("active")).toEqual({
        [TIMEOUT]: "verified",
        [PRUNE]: "verified",
        [MONEY]: "verified",
        [CENTS]: "verified",
        "The primaryRegion is north": expect.any(String),
        "withRetry makes MAX_ATTEMPTS attempts": "edited",
        "The cache keeps entries for 60 seconds": "stale",
        [QUEUE]: "pending",
        "Releases go out every second Thursday": "unanchored",
        "The BASE_CURRENCY is EUR": "unknown",
      });
      expect(await verdicts("suggested")).toEqual({ "Feature flags live in the admin service": "unanchored" });
      expect(await verdicts("hidden")).toEqual({ "Skip the linter before a commit": "unanchored" });
      expect(await verdicts("superseded")).toEqual({ "Releases go out on Mondays": "unanchored" });
      expect((await find(MONEY)).citations).toMatchObject([{ path: "src/billing/money.ts", status: "moved" }]);
    });

    test("recalls what that release recalled", async () => {
      const { facts } = (await api("reader").post("/recall", { repository: "acme/shop" })).body;
      // That one cites a sensitive file, which has rules of its own.
      const texts = facts.map(({ fact }) => fact).filter((fact) => !fact.includes("primaryRegion"));
      expect(texts.sort()).toEqual([
        MONEY,
        PRUNE,
        "Releases go out every second Thursday",
        CENTS,
        TIMEOUT,
        "The BASE_CURRENCY is EUR",
        "withRetry makes MAX_ATTEMPTS attempts",
      ]);
    });

    test("serves its waiting export, with the earlier wordings", async () => {
      const { id } = await server.context.db.export.findFirst({ where: { kind: "repository" } });
      const records = (await api("writer").get(`/exports/${id}/download`)).body;
      expect(records).toHaveLength(13);
      expect(records.find(({ fact }) => fact === TIMEOUT).ibid.wordings).toMatchObject([
        { text: "The API waits 5 seconds", replacedBy: "writer" },
        { text: "The API times out after 5 seconds", replacedBy: "repo-admin" },
      ]);
    });

    test("knows a repeat of a fact with a flag or a camelCase name, and of a preference", async () => {
      for (const request of [
        { fact: PRUNE, citations: "scripts/prune.sh:2" },
        { fact: MONEY, citations: "src/billing/money.ts:1", paths: ["src/**/*.{ts,tsx}"] },
      ]) {
        const { id } = await find(request.fact);
        expect((await api("repo-admin").post(FACTS, request)).body).toMatchObject({
          outcome: "reinforced",
          memory: { id },
        });
      }
      const preference = { fact: "Name test helpers in camelCase", citations: "said again", paths: ["test/**"] };
      expect((await api("writer").post("/user/preferences", preference)).body.outcome).toBe("reinforced");
    });

    test("keeps preferences and notes with their owners", async () => {
      const owned = async (route, textOf) =>
        (await api("two-orgs").get(route)).body.items
          .map((item) => `${item.billingEntity.login}: ${textOf(item)}`)
          .sort();
      expect(await owned("/user/preferences", ({ fact }) => fact)).toEqual([
        "acme: Write short commit messages",
        "globex: Explain changes in German",
      ]);
      expect(await owned("/user/notes", ({ content }) => content.text.trim())).toEqual([
        "acme: # Plan for acme",
        "acme: - finish the retry",
        "acme: Billing is in src/billing 🙂",
        "globex: # Plan for globex",
      ]);
      const { preferences, notes } = (await api("writer").post("/recall", { notes: true })).body;
      expect(preferences.map(({ fact }) => fact).sort()).toEqual([
        "Indent with tabs",
        "Name test helpers in camelCase",
      ]);
      expect(notes).toMatchObject({ files: [], waiting: 1 });
    });

    test("gives each token its scope, and every one still recalls", async () => {
      const tokens = await server.context.db.token.findMany();
      const named = (wanted) => tokens.filter(({ scope }) => scope === wanted).map(({ name }) => name);
      expect(named("memory").sort()).toEqual(["CI", "Reviewer", "ibid login on laptop"]);
      expect(named("admin")).toEqual(expect.arrayContaining(["Dashboard", "For a month", "Scripts of writer"]));
      for (const { name } of tokens.filter(({ name }) => !name.includes("globex")))
        expect((await token(name).post("/recall", { repository: "acme/shop" })).status, name).toBe(200);

      const changeSettings = async (name) => (await token(name).patch("/user/settings", { facts: true })).status;
      const names = ["For a month", "ibid login on laptop", "Reviewer", "Dashboard", "Revoked"];
      expect(await Promise.all(names.map(changeSettings))).toEqual([200, 403, 403, 403, 401]);
      expect((await token("Reviewer").post("/recall", {})).body.preferences).toEqual([]);
    });

    test("keeps its policy and audit log, and its globs protect the files that they did", async () => {
      expect((await api("org-owner").get("/orgs/acme/policy")).body).toMatchObject({
        preferences: "enabled",
        retentionDays: 180,
        sensitivePaths: ["vault/", "*.{crt,cer}", "./config/prod.json", "app/[tenant]/"],
      });
      for (const path of ["vault/regions.yml", "tls/site.cer", "config/prod.json", "app/[tenant]/page.tsx"]) {
        const request = { fact: "The port is 8443", citations: [{ type: "file", path, snippet: "port: 8443" }] };
        expect((await api("writer").post(FACTS, request)).body.code, path).toBe("sensitive_path");
      }
      const { items } = (await api("repo-admin").get("/repos/acme/shop/audit?action=memory.edited")).body;
      expect(items.map(({ actor }) => actor)).toEqual(["repo-admin", "writer"]);
    });

    test("verifies its unpushed fact once the code arrives, and learns no deleted rule again", async () => {
      const rules =
        "# Rules\n\n- Amounts are integer cents.\n- Never edit files in generated/.\n- Never log card numbers.\n";
      const files = { "src/queue.ts": "export const DRAIN_BATCH = 50;\n", "AGENTS.md": rules };
      await sandbox.admin.commit("writer", "acme/shop", { files });
      await eventually(async () => {
        expect(await find(QUEUE)).toMatchObject({ verification: "verified" });
        expect(await find("Rules › Never log card numbers.")).toBeDefined();
      });
      expect(await find("Rules › Never edit files in generated/.")).toBeUndefined();
    });
  });
});

test("a preference that 0.1.0 listed as replaced from another billing entity becomes active", {
  timeout: 300_000,
}, async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const { columns, rows } = backup.tables.Memory;
  const rowOf = (text) => rows.find((row) => row[columns.indexOf("text")] === text);
  const replace = (lines, older, newer) => {
    const change = (text, row, column, value) =>
      text.replace(JSON.stringify(row), () => JSON.stringify(row.with(columns.indexOf(column), value)));
    const id = rowOf(older)[columns.indexOf("id")];
    return change(change(lines, rowOf(older), "state", "superseded"), rowOf(newer), "replacesIds", `{${id}}`);
  };
  const [ofAnother, ofTheSame] = ["Write short commit messages", "Indent with tabs"];
  const file = rewriteBackup(released("ibid.backup"), join(folder.path, "changed.backup"), (lines) =>
    replace(replace(lines, ofAnother, "Explain changes in German"), ofTheSame, "Name test helpers in camelCase"),
  );
  const dataDir = join(folder.path, "data");
  const place = inject("postgresSocket") ? await plainDatabase(dataDir) : { dataDir };
  await restoreBackup(place, file);
  const { pool, close } = await openDatabase(place, createLog("silent"));
  const states = await pool
    .query(`SELECT text, state FROM "Memory" WHERE text = ANY($1) ORDER BY text DESC`, [[ofAnother, ofTheSame]])
    .finally(close);
  expect(states.rows).toEqual([
    { text: ofAnother, state: "active" },
    { text: ofTheSame, state: "superseded" },
  ]);
});
