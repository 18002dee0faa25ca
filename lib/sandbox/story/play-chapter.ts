import { setTimeout as delay } from "node:timers/promises";
import type { FileChanges } from "../git/write-commit.ts";
import type { Sandbox } from "../start-sandbox.ts";
import type { UserClient } from "../user-client.ts";
import type { Chapter, Comment } from "./script.ts";

const REPLY_TIMEOUT_MS = 30_000;
const POLL_EVERY_MS = 50;

async function changesOf(author: UserClient, repo: string, { write, rename = {}, replace = [] }: Chapter) {
  const files: FileChanges = { ...write };
  for (const [path, newPath] of Object.entries(rename)) {
    files[path] = null;
    files[newPath] = await author.readFile(repo, path);
  }
  for (const edit of replace) {
    files[edit.path] = `${files[edit.path] ?? (await author.readFile(repo, edit.path))}`.replace(edit.old, edit.new);
  }
  return files;
}

function post(client: UserClient, repo: string, number: number, comment: Comment, { write }: Chapter) {
  const { text, on, withoutCommand } = comment;
  const body = withoutCommand ? text : `/ibid remember ${text}`;
  if (!on) return client.issueComment(repo, number, body);
  const index = (write?.[on.path] ?? "").split("\n").findIndex((line) => line.includes(on.at));
  return client.reviewComment(repo, number, { body, path: on.path, line: index + 1 });
}

async function awaitReplies(client: UserClient, repo: string, number: number, commands: number): Promise<void> {
  const deadline = Date.now() + REPLY_TIMEOUT_MS;
  for (;;) {
    const comments = [
      ...(await client.listReviewComments(repo, number)),
      ...(await client.listIssueComments(repo, number)),
    ];
    const replies = comments.filter(({ user }) => user.type === "Bot").length;
    if (replies >= commands) return;
    if (Date.now() > deadline) {
      throw new Error(
        `Ibid answered ${replies} of ${commands} commands on ${repo}#${number} within ${REPLY_TIMEOUT_MS / 1000} seconds. ` +
          "Check that the server is running and connected to the sandbox, and read its log.",
      );
    }
    await delay(POLL_EVERY_MS);
  }
}

export async function playChapter(sandbox: Sandbox, repo: string, chapter: Chapter): Promise<void> {
  const { title, pull, release } = chapter;
  const author = sandbox.as(chapter.by);
  await author.push(repo, { branch: pull?.branch, message: title, files: await changesOf(author, repo, chapter) });
  if (pull) {
    const number = await author.openPull(repo, { head: pull.branch, title });
    for (const comment of pull.comments) await post(sandbox.as(comment.by), repo, number, comment, chapter);
    await awaitReplies(author, repo, number, pull.comments.filter((comment) => !comment.withoutCommand).length);
    if (pull.merge) {
      await author.mergePull(repo, number, pull.merge);
      await author.deleteBranch(repo, pull.branch);
    }
  }
  if (release)
    await author.push(repo, { branch: release, message: `Cut ${release}`, files: { RELEASE: `${release}\n` } });
}
