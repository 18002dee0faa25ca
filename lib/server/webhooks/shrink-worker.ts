// Parses a large webhook off the main thread, and empties the lists that make it large.
// The handlers read commits from git, and repositories from GitHub's API.
import { parentPort, workerData } from "node:worker_threads";
import { parseAnyJson } from "../api/body.ts";

const UNUSED_LISTS = [
  "commits",
  "added",
  "modified",
  "removed",
  "repositories",
  "repositories_added",
  "repositories_removed",
];

const payload = parseAnyJson(Buffer.from(workerData));
const shrunk = JSON.stringify(payload, (key, value) =>
  Array.isArray(value) && UNUSED_LISTS.includes(key) ? [] : value,
);
parentPort?.postMessage(shrunk);
