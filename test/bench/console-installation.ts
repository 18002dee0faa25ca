import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import pg from "pg";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startIbid } from "../support/process.ts";
import { seedMemories } from "./console-seed.ts";
import { signIn } from "./console-session.ts";

export const REPOSITORIES = 1000;
/** The two that have code. The others exist on GitHub and in the database, and are empty. */
export const [LARGEST, MIDDLING] = ["acme/largest", "acme/middling"];
const OWNER = "org-owner";
const FOLDERS = ["api", "billing", "orders", "search", "storage", "web"];
const FILES = 48;

const pathOf = (n) => `${FOLDERS[n % FOLDERS.length]}/handlers/handler-${n}.ts`;

const codeOf = (n) => `import { request } from "../client.ts";
import { withRetries } from "../retries.ts";

export const TIMEOUT_${n} = ${n + 5};

export async function handle${n}(id: string) {
  const response = await withRetries(() => request("/items/" + id, { timeout: TIMEOUT_${n} }));
  if (!response.ok) throw new Error("Handler ${n} failed");
  return response.json();
}
`;

export const factAbout = (n, note = "") => ({
  fact: `handle${n % FILES} wraps each request in withRetries${note}`,
  citations: `${pathOf(n % FILES)}:6-8`,
});

/** `ibid serve` in a process of its own, on a database in that PostgreSQL, with a sandbox and a signed-in owner. */
export async function startInstallation({ folder, socket, name }) {
  const connect = async (database) => {
    const client = new pg.Client({ host: socket, port: 5432, user: "ibid", database });
    await client.connect();
    return client;
  };
  const cleanups = [];
  const close = async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };
  try {
    const cluster = await connect("postgres");
    cleanups.push(() => cluster.end());
    const { rowCount } = await cluster.query("SELECT FROM pg_database WHERE datname = $1", [name]);
    if (rowCount === 0) await cluster.query(`CREATE DATABASE ${name}`);
    const client = await connect(name);
    cleanups.push(() => client.end());
    const sandbox = await startSandbox({ dataDir: join(folder, name, "github"), port: 0 });
    cleanups.push(sandbox.close);
    const server = startIbid(["serve"], {
      ...serverVariables(sandbox),
      PORT: "0",
      DATABASE_URL: `postgres://ibid@/${name}?host=${socket}&port=5432`,
      IBID_SECRET: randomBytes(32).toString("hex"),
      IBID_DATA_DIR: join(folder, name, "server"),
      IBID_RATE_LIMIT: "0",
    });
    cleanups.push(() => server.stop());
    const url = (await server.ready()).split(" ").at(-1);
    sandbox.connect({ appUrl: url });
    for (const organization of ["acme", "acme-labs"])
      sandbox.admin.setEnterprise(organization, { id: 301, slug: "acme-corp", owners: [OWNER] });
    await sandbox.announceInstallations();
    await jobsDone(client);
    const session = await signIn(url, OWNER);
    return { client, session, close, fill: (memories) => fill({ client, sandbox, session }, memories) };
  } catch (error) {
    await close();
    throw error;
  }
}

async function jobsDone(client) {
  while ((await client.query("SELECT FROM pgboss.job WHERE state <= 'active' LIMIT 1")).rowCount > 0) await delay(100);
}

async function fill({ client, sandbox, session }, memories) {
  const github = sandbox.as(OWNER);
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, n) => [pathOf(n), codeOf(n)]));
  for (const repo of [LARGEST, MIDDLING])
    await github.push(await github.createRepository(...repo.split("/")), { files });
  await jobsDone(client);
  await session.api("PATCH", "/user/settings", { defaultBillingEntity: { type: "organization", login: "acme" } });
  for (let n = 0; n < FILES; n++) await session.api("POST", `/repos/${LARGEST}/facts`, factAbout(n));
  await session.api("PATCH", "/orgs/acme/policy", { preferences: "enabled" });
  await jobsDone(client);

  // Ibid is not told of them, or it would set about reading a thousand repositories.
  sandbox.webhooks.hold();
  const names = Array.from({ length: REPOSITORIES - 2 }, (_, n) => `service-${n}`);
  await sandbox.admin.addEmptyRepositories("acme-labs", names.splice(0, REPOSITORIES / 10));
  await sandbox.admin.addEmptyRepositories("acme", names);
  const added = sandbox.webhooks.release().flatMap(({ body }) => JSON.parse(body).repositories_added);
  await client.query(
    `INSERT INTO "Repository" (id, "ownerId", name, slug, private, "defaultBranch", "learningEnabled")
     SELECT r.id, a.id, r.name, r.full_name, true, 'main', false
     FROM json_to_recordset($1) r (id bigint, name text, full_name text) JOIN "Account" a ON a.login = split_part(r.full_name, '/', 1)`,
    [JSON.stringify(added)],
  );
  const { rows } = await client.query(`SELECT id, slug FROM "Repository" ORDER BY md5(slug)`);
  const [largest, middling] = [LARGEST, MIDDLING].map((name) => rows.find(({ slug }) => slug === name));
  const others = rows.filter((row) => row !== largest && row !== middling);
  const ids = [largest, ...others.toSpliced(others.length / 2, 0, middling)].map(({ id }) => id);
  await seedMemories(client, memories, ids);
}
