import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { findPostgres } from "./programs.mjs";

const NOBODY = 65_534;

/** A throwaway PostgreSQL on a private socket, which its owner may stop and start. */
export async function startPostgresServer(settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ibid-pg-"));
  // PostgreSQL refuses to run as root.
  const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (owner.uid) chownSync(folder, NOBODY, NOBODY);
  const data = join(folder, "data");
  const run = (program, ...args) =>
    promisify(execFile)(join(findPostgres(), program), ["-D", data, ...args], { ...owner, cwd: folder });
  const options = Object.entries({ listen_addresses: "", unix_socket_directories: folder, ...settings })
    .map(([name, value]) => `-c ${name}=${value}`)
    .join(" ");
  let running = false;
  const server = {
    socket: folder,
    /** What a replica needs to use it. */
    variables: variablesFor(folder, "postgres"),
    pid: () => Number.parseInt(readFileSync(join(data, "postmaster.pid"), "utf8"), 10),
    async start() {
      await run("pg_ctl", "--wait", "--log", join(folder, "log"), "--options", options, "start");
      running = true;
    },
    /** "immediate" is a crash: the next start replays the write-ahead log. */
    async stop(mode = "immediate") {
      running = false;
      await run("pg_ctl", "--wait", `--mode=${mode}`, "stop");
    },
    async close() {
      if (running) await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await run("initdb", "--username=ibid", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync");
  await server.start();
  return server;
}

/** Returns the variables that a server needs to use the new database. */
export async function createDatabase(socket, name, template = "template1") {
  const client = new pg.Client({ host: socket, port: 5432, user: "ibid", database: "postgres" });
  await client.connect();
  await client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`);
  await client.end();
  return variablesFor(socket, name);
}

function variablesFor(socket, name) {
  return {
    DATABASE_URL: `postgres://ibid@/${name}?host=${socket}&port=5432`,
    IBID_SECRET: randomBytes(32).toString("hex"),
  };
}
