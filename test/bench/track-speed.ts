import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { ibidTrack } from "./cases.ts";
import { median, target, timed } from "./report.ts";

const ROUNDS = 5;

/** Records the peak resident megabytes of a process and of its children. It reads /proc, so it needs Linux. */
function recordPeaks(peaks, pid) {
  try {
    peaks.set(pid, Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024);
    for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [])
      recordPeaks(peaks, child);
  } catch {
    // The process has just ended.
  }
}

function gitDiffFromXargs(gitDir, cases) {
  const input = cases.map(({ fromCommit, toCommit, path }) => [fromCommit, toCommit, "--", path].join("\0")).join("\0");
  execFileSync("xargs", ["-0", "-n4", "git", "--git-dir", gitDir, "diff", "-U0"], {
    input,
    stdio: ["pipe", "ignore", "inherit"],
  });
}

export async function trackSpeed(groups) {
  const [[gitDir, cases]] = groups;
  // Memory is measured in a run of its own, since sampling takes time. That run also warms the file cache.
  const peaks = new Map();
  await ibidTrack(gitDir, cases, (pid) => recordPeaks(peaks, pid));
  const [own, ...children] = peaks.values();
  const megabytes = Math.round(children.reduce((sum, peak) => sum + peak, own));

  const [ibid, baseline] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ibid.push(await timed(() => ibidTrack(gitDir, cases)));
    baseline.push(await timed(() => gitDiffFromXargs(gitDir, cases)));
  }
  const row = (times) => ({
    citations: cases.length,
    "median ms": Math.round(median(times)),
    "slowest ms": Math.round(Math.max(...times)),
  });
  console.table({ "ibid track": row(ibid), "one bare git diff each, by xargs": row(baseline) });
  const ratio = median(baseline) / median(ibid);
  target(`at least 4 times as fast as the bare diffs: ${ratio.toFixed(1)}`, ratio >= 4);
  target(`under 300 MB: ${megabytes} with its git processes, ${Math.round(own)} alone`, megabytes < 300);
}
