// Reads the labelled comments. Their texts belong to their authors, so this repository holds only hashes of them.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Of baz-scm/awesome-reviewers. */
const COMMIT = "9dda0315";

const linesOf = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .filter((line) => !line.startsWith("#"));
const hashOf = (body) => createHash("sha256").update(body).digest("hex").slice(0, 10);

function* discussionsIn(clone) {
  const git = (args, input = "") => execFileSync("git", ["-C", clone, ...args], { input, maxBuffer: 2 ** 30 });
  const names = git(["ls-tree", "-r", "--name-only", COMMIT, "_reviewers"]).toString().split("\n");
  const wanted = names.filter((name) => name.endsWith(".json")).map((name) => `${COMMIT}:${name}\n`);
  const blobs = git(["cat-file", "--batch"], wanted.join(""));
  for (let at = 0; at < blobs.length; ) {
    const start = blobs.indexOf("\n", at) + 1;
    const size = Number(blobs.toString("utf8", at, start - 1).split(" ")[2]);
    // A partial clone lacks the largest files, and no label is of a comment in them.
    at = Number.isNaN(size) ? start : start + size + 1;
    if (size) yield* JSON.parse(blobs.toString("utf8", start, at));
  }
}

/** Every comment of a clone of Awesome Reviewers, by the hash of its text. */
function commentsIn(clone) {
  const comments = new Map();
  for (const discussion of discussionsIn(clone))
    for (const [index, comment] of discussion.discussion_comments.entries())
      comments.set(hashOf(comment.comment_body ?? ""), {
        repo: comment.repo_full_name.toLowerCase(),
        body: comment.comment_body,
        path: comment.pr_file,
        diffHunk: comment.commented_code?.slice(-1500) ?? "",
        isReply: index > 0,
      });
  return comments;
}

function labelled(file, comments) {
  return linesOf(file).map((line) => {
    const [hash, label, sampled] = line.split(" ");
    if (!comments.has(hash)) throw new Error(`The clone has no comment whose hash is ${hash}.`);
    return { ...comments.get(hash), label, sampled };
  });
}

function written(file) {
  return linesOf(file).map((line) => ({
    body: line.slice(2),
    path: "src/part/file.ts",
    label: line[0] === "+" ? "durable" : "one-off",
    isReply: line[0] === "r",
  }));
}

/** `folder` holds comments.jsonl, and `bench` is the folder of this file. */
export function readSamples(folder, clone, bench) {
  const comments = commentsIn(clone);
  return {
    data: linesOf(join(folder, "comments.jsonl"))
      .map((line) => JSON.parse(line))
      .map((row) => ({ ...row, repo: row.repo.toLowerCase() })),
    extra: labelled(join(bench, "triage-labels-training.txt"), comments),
    test: labelled(join(bench, "triage-labels-test.txt"), comments),
    examples: written(join(bench, "triage-examples.txt")),
  };
}
