import { randomUUID } from "node:crypto";
import { pathToFileURL } from "node:url";
import { packagePath } from "../../lib/base/package-path.ts";
import { startPostgresServer } from "../support/postgres-server.ts";
import { findPostgres } from "../support/programs.mjs";
import { scratchFolder } from "../support/scratch.ts";
import { factAbout, LARGEST, MIDDLING, REPOSITORIES, startInstallation } from "./console-installation.ts";
import { pages } from "./console-pages.ts";
import { PEOPLE, wear } from "./console-seed.ts";
import { median, target, timed } from "./report.ts";

const SIZES = [100_000, 1_000_000];
const WARM_UPS = 3;
const ROUNDS = 11;

/** The same pages with ten times the memories in the same repositories, on two servers that take turns. */
export async function consoleScale() {
  if (!findPostgres()) return console.log("Skipped: it needs PostgreSQL's initdb.");
  await (await import(pathToFileURL(packagePath("scripts", "steps.mjs")).href)).buildAll();
  const folder = scratchFolder();
  const postgres = await startPostgresServer({ fsync: "off" });
  const { socket } = postgres;
  const installations = [];
  try {
    for (const size of SIZES) {
      const installation = await startInstallation({ folder: folder.path, socket, name: `memories_${size}` });
      installations.push(installation);
      await installation.fill(size);
      await reportSize(installation.client);
      await wear(installation.client);
    }
    await comparePages(installations, pages);
  } finally {
    for (const { close } of installations) await close();
    await postgres.close();
    folder.remove();
  }
}

export async function reportSize(client) {
  const { rows } = await client.query(
    `SELECT count(*)::int AS memories, (count(*) FILTER (WHERE "expiresAt" <= now()))::int AS expired,
            pg_database_size(current_database())::float8 AS bytes,
            (SELECT sum(pg_total_relation_size(oid))::float8 FROM pg_class WHERE relname LIKE '%Tally') AS tallies,
            (SELECT array_agg("factCount" ORDER BY "factCount") FROM "Repository" WHERE slug = ANY($1)) AS facts
     FROM "Memory"`,
    [[MIDDLING, LARGEST]],
  );
  const [{ memories, expired, bytes, tallies, facts }] = rows;
  console.log(
    `${memories} memories of ${PEOPLE} people in ${REPOSITORIES} repositories (median ${facts[0]}, largest ${facts[1]}), ` +
      `${expired} expired: ${Math.round(bytes / memories)} bytes each with votes, audit log and indexes; ` +
      `tallies ${(tallies / 1e6).toFixed(1)} MB`,
  );
}

export async function comparePages(installations, pages, rounds = ROUNDS) {
  const times = pages.map(() => installations.map(() => []));
  const writers = installations.map(({ session }) => writer(session));
  for (let round = -WARM_UPS; round < rounds; round++) {
    for (const [index, { visit, repo = MIDDLING }] of pages.entries()) {
      for (const side of round % 2 ? [1, 0] : [0, 1]) {
        await writers[side](repo);
        const time = await timed(() => visit(installations[side].session));
        if (round >= 0) times[index][side].push(time);
      }
    }
  }
  console.log(`Medians of ${rounds} in ms, with ${SIZES.join(" and with ")} memories`);
  for (const [index, { name, untargeted }] of pages.entries()) {
    const [small, large] = times[index].map(median);
    const figures = `${small.toFixed(0).padStart(5)} ${large.toFixed(0).padStart(5)}  ${(large / small).toFixed(2)}×`;
    if (untargeted) console.log(`       ${name.padEnd(42)} ${figures}, no target`);
    else target(`${name.padEnd(42)} ${figures}, at most 2`, large <= 2 * small);
  }
}

/** Stores a fact and deletes the one before, so that no answer could be kept from an earlier request. */
function writer(session) {
  const lastIn = new Map();
  let stores = 0;
  return async (repo) => {
    const { memory } = await session.api(
      "POST",
      `/repos/${repo}/facts`,
      factAbout(stores++, `, as of ${randomUUID()}`),
    );
    if (lastIn.has(repo)) await session.api("DELETE", `/memories/${lastIn.get(repo)}`);
    lastIn.set(repo, memory.id);
  };
}
