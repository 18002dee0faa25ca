import { createWriteStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { loadConfig } from "../../lib/base/config.ts";
import { createLimiter } from "../../lib/base/limiter.ts";
import { createLog } from "../../lib/base/log.ts";
import { rememberPerson } from "../../lib/operations/accounts/sign-in.ts";
import { authenticate, createToken } from "../../lib/operations/admin/tokens.ts";
import { recall } from "../../lib/operations/recall/recall.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { randomNumbers } from "../support/random.ts";
import { scratchFolder } from "../support/scratch.ts";
import { median, target } from "./report.ts";

const PEOPLE = 2000;
const ORGANIZATIONS = 20;
const REPOSITORIES_EACH = 25;
const MINUTES = 60;
const PUSHES_PER_MINUTE = 8;
const LIMIT = 5000;

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const people = times(PEOPLE, (index) => ({ id: 10_000 + index, login: `person-${index}` }));
/** Everyone is in the first organization, and in one of the others. */
const organizations = times(ORGANIZATIONS, (index) => `division-${index}`);
const homeOf = (index) => organizations[1 + (index % (ORGANIZATIONS - 1))];

/** The sandbox has no sign-up, so the company is written into its state. */
async function startCompany(dataDir) {
  await (await startSandbox({ dataDir, port: 0 })).close();
  const file = join(dataDir, "sandbox.json");
  const state = JSON.parse(readFileSync(file, "utf8"));
  const account = (type, id, login, rest) => ({ type, id, login, description: "", members: {}, ...rest });
  state.accounts.push(...people.map(({ id, login }) => account("User", id, login, { owners: [login] })));
  for (const [index, login] of organizations.entries()) {
    const own = people.filter((_, person) => index === 0 || homeOf(person) === login);
    const members = Object.fromEntries(own.map((person) => [person.login, index === 0 ? "read" : "write"]));
    state.accounts.unshift(account("Organization", 20_000 + index, login, { owners: ["org-owner"], members }));
    state.installations.push({ ...state.installations[0], id: 30_000 + index, account: login });
  }
  writeFileSync(file, JSON.stringify({ ...state, lastId: 40_000 }));
  const sandbox = await startSandbox({ dataDir, port: 0 });
  const names = times(REPOSITORIES_EACH, (index) => `project-${index}`);
  for (const login of organizations) {
    await sandbox.admin.addEmptyRepositories(login, names);
    for (const name of names)
      await sandbox.admin.commit("org-owner", `${login}/${name}`, { files: { "a.txt": "a\n" } });
  }
  return sandbox;
}

/** Counts an hour's requests to GitHub, from a cold start. The whole process shares the clock, so tokens expire too. */
export async function githubRequests() {
  const realNow = Date.now;
  let skippedMs = 0;
  Date.now = () => realNow() + skippedMs;
  const folder = scratchFolder();
  const sandbox = await startCompany(join(folder.path, "github"));
  const budgets = organizations.map((login) => sandbox.admin.budgetOf(login));
  const mostUsed = () => Math.max(...budgets.map(({ used }) => used));
  // One long window, so that nothing is left out of the count.
  for (const budget of budgets) budget.reset += 24 * 3600;
  const variables = { ...serverVariables(sandbox), PORT: "0", IBID_DATA_DIR: join(folder.path, "server") };
  const log = createLog("info", createWriteStream(join(folder.path, "log")));
  const server = await startServer(loadConfig(variables), { log, clock: { now: () => new Date(Date.now()) } });
  const { context } = server;
  sandbox.connect({ appUrl: server.url });
  await server.caughtUp;
  const tokens = [];
  for (const { id, login } of people) {
    const actor = await rememberPerson(context, { userId: BigInt(id), login });
    tokens.push((await createToken(context, actor, { type: "user" }, { name: "bench" })).token);
  }

  const random = randomNumbers(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const anyRepository = (login) => `${login}/project-${Math.floor(random() * REPOSITORIES_EACH)}`;
  const limit = createLimiter(16);
  const startedAt = Date.now();
  let failed = 0;
  for (let minute = 0; minute < MINUTES; minute++) {
    skippedMs += Math.max(0, startedAt + minute * 60_000 - Date.now());
    for (let push = 0; push < PUSHES_PER_MINUTE; push++) {
      const files = { "src/version.ts": `export const version = ${minute * PUSHES_PER_MINUTE + push};\n` };
      await sandbox.admin.commit("org-owner", anyRepository(pick(organizations)), { files });
    }
    const joins = minute < ORGANIZATIONS * 2 ? "solo" : "writer";
    const change = minute >= ORGANIZATIONS && joins === "solo" ? "DELETE" : "PUT";
    await sandbox
      .as("org-owner")
      .request(change, `/orgs/${organizations[minute % ORGANIZATIONS]}/memberships/${joins}`, {});
    const recalls = tokens.map((token, index) => {
      const repository = anyRepository(random() < 0.1 ? organizations[0] : homeOf(index));
      return limit(async () => {
        const { actor } = await authenticate(context, token, repository);
        await recall(context, actor, { repository, query: "how are versions set" }).catch(() => failed++);
      });
    });
    await Promise.all(recalls);
    if (minute % 10 === 0) console.log(`Minute ${minute}: at most ${mostUsed()} requests`);
  }
  while (await context.db.delivery.count({ where: { state: "waiting" } })) await delay(100);

  const [whole, ...divisions] = budgets;
  const row = (name, used, free) => console.log(`${name}: ${used} requests counted, and ${free} answered 304`);
  row(`The organization of all ${PEOPLE} people`, whole.used, whole.free);
  for (const [name, of] of Object.entries({ median, largest: (numbers) => Math.max(...numbers) }))
    row(`The others, ${name}`, of(divisions.map(({ used }) => used)), of(divisions.map(({ free }) => free)));
  target(`all ${PEOPLE * MINUTES} recalls are answered: ${failed} failed`, failed === 0);
  const most = mostUsed();
  target(`each installation uses under half of its ${LIMIT} requests: at most ${most}`, most < LIMIT / 2);
  await server.close();
  await sandbox.close();
  folder.remove();
  Date.now = realNow;
}
