import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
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

/** A process of its own, like `ibid track`: starting git from this large one would cost the baseline more. */
function gitDiffFromNode(gitDir, cases) {
  const script = fileURLToPath(new URL("git-diff-track.mjs", import.meta.url));
  execFileSync(process.execPath, [script, gitDir], { input: JSON.stringify(cases) });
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

  const [ibid, baseline, bare] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    ibid.push(await timed(() => ibidTrack(gitDir, cases)));
    baseline.push(await timed(() => gitDiffFromNode(gitDir, cases)));
    bare.push(await timed(() => gitDiffFromXargs(gitDir, cases)));
  }
  const row = (times) => ({
    citations: cases.length,
    "median ms": Math.round(median(times)),
    "slowest ms": Math.round(Math.max(...times)),
  });
  console.table({
    "ibid track": row(ibid),
    "one git diff each, mapped in Node": row(baseline),
    "the same diffs by xargs, unread": row(bare),
  });
  const ratio = median(baseline) / median(ibid);
  target(`at least 5 times faster: ${ratio.toFixed(1)}`, ratio >= 5);
  console.log(`       against xargs, which only starts git: ${(median(bare) / median(ibid)).toFixed(1)}`);
  target(`under 300 MB: ${megabytes} with its git processes, ${Math.round(own)} alone`, megabytes < 300);
}
