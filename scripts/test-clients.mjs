// Installs the vendors' clients in a cache folder, and runs test/clients where they can reach nothing but loopback.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { buildServer, root, run } from "./steps.mjs";

await buildServer();
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ibid-clients");
const versions = readFileSync(join(root, "test", "clients", "versions.json"), "utf8");
const stamp = join(cache, "installed.json");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== versions) {
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(cache, "package.json"), JSON.stringify({ private: true, dependencies: JSON.parse(versions) }));
  run("npm", ["install", "--prefix", cache, "--ignore-scripts", "--no-audit", "--no-fund"]);
  writeFileSync(stamp, versions);
}

// The namespace holds the server and the mock model too. Its loopback interface starts down.
const isolated = ["--net", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
const vitest = ["vitest", "run", "--config", "test/clients/vitest.config.ts", ...process.argv.slice(2)];
run("unshare", [...isolated, "sh", "-c", 'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"', "sh", ...vitest], {
  env: { CLIENTS_FOLDER: join(cache, "node_modules") },
  stdout: 1,
});
