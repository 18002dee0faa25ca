import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findPostgres } from "./programs.mjs";

const NOBODY = 65_534;

/** A throwaway server on a private socket, in a zone that is not UTC so that mistakes with times show. */
export default function startPostgres(project) {
  const folder = mkdtempSync(join(tmpdir(), "ibid-pg-"));
  // PostgreSQL refuses to run as root.
  const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (owner.uid) chownSync(folder, NOBODY, NOBODY);
  const run = (program, ...args) =>
    execFileSync(join(findPostgres(), program), ["-D", join(folder, "data"), ...args], {
      ...owner,
      cwd: folder,
      stdio: "pipe",
    });
  run("initdb", "--username=ibid", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync");
  const settings = `-c listen_addresses= -c unix_socket_directories=${folder} -c fsync=off -c timezone=Asia/Tokyo`;
  run("pg_ctl", "--wait", "--log", join(folder, "log"), "--options", settings, "start");
  project.provide("postgresSocket", folder);
  return () => {
    run("pg_ctl", "--wait", "--mode=immediate", "stop");
    rmSync(folder, { recursive: true });
  };
}
