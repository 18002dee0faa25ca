import { git, gitDiffTrack, ibidTrack } from "./cases.ts";
import { target } from "./report.ts";

function followingRenames(gitDir, item) {
  try {
    const renames = git(gitDir, "diff", "-M", "--name-status", "--diff-filter=R", item.fromCommit, item.toCommit);
    const renamed = renames
      .split("\n")
      .map((line) => line.split("\t"))
      .find(([, from]) => from === item.path);
    return gitDiffTrack(gitDir, item, renamed?.[2]);
  } catch {
    return { status: "unknown" };
  }
}

function score(results) {
  const count = (holds) => results.filter(({ expected, answer }) => holds(expected, answer)).length;
  const share = (holds) => {
    const right = count((expected, answer) =>
      expected ? answer.path === expected.path && holds(expected, answer) : answer.status === "gone",
    );
    return Math.round((1000 * right) / results.length) / 10;
  };
  return {
    cases: results.length,
    "exact %": share(
      (expected, answer) => answer.startLine === expected.startLine && answer.endLine === expected.endLine,
    ),
    "overlapping %": share(
      (expected, answer) => answer.startLine <= expected.endLine && answer.endLine >= expected.startLine,
    ),
    "wrongly gone": count((expected, answer) => expected && answer.status === "gone"),
    "wrongly found": count((expected, answer) => !expected && answer.path),
    unknown: count((_, answer) => answer.status === "unknown"),
  };
}

export async function trackAccuracy(groups) {
  const [ibid, baseline, rows] = [[], [], {}];
  for (const [gitDir, cases] of groups) {
    const results = (await ibidTrack(gitDir, cases)).map((answer, index) => ({
      expected: cases[index].expect,
      answer,
    }));
    ibid.push(...results);
    baseline.push(...cases.map((item) => ({ expected: item.expect, answer: followingRenames(gitDir, item) })));
    rows[cases[0].repo] = score(results);
  }
  const total = score(ibid);
  console.table({ ...rows, "ibid track": total, "git diff -M": score(baseline) });
  target("at least 90% exact", total["exact %"] >= 90);
  target("at least 95% overlapping", total["overlapping %"] >= 95);
  target("at most 4 wrongly gone", total["wrongly gone"] <= 4);
}
