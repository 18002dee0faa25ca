// Another tenant, in a thread of its own: it recalls and asks for /healthz in turn, and reports its longest wait.
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";

const { url, token, repository, pid } = workerData;
const mainThreadMs = () => Number(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
const recall = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify({ repository }) };

let longest = { waited: 0, blocked: 0 };
let isAsked = false;
parentPort.on("message", () => {
  isAsked = true;
});

for (let round = 0; ; round++) {
  const isRecall = round % 5 === 0;
  const start = performance.now();
  const cpuBefore = mainThreadMs();
  const response = await (isRecall ? fetch(`${url}/api/v1/recall`, recall) : fetch(`${url}/healthz`));
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`The other tenant got ${response.status}`);
  longest.waited = Math.max(longest.waited, performance.now() - start);
  longest.blocked = Math.max(longest.blocked, mainThreadMs() - cpuBefore);
  if (isAsked) {
    parentPort.postMessage(longest);
    longest = { waited: 0, blocked: 0 };
    isAsked = false;
  }
  await delay(15);
}
