import { join } from "node:path";
import { readJson, writeJson } from "./json-file.ts";
import type { Sandbox } from "./start-sandbox.ts";
import { administer, type IbidCall, recheck } from "./story/administration.ts";
import { playChapter } from "./story/play-chapter.ts";
import type { Script } from "./story/script.ts";
import { SHOP } from "./story/shop.ts";
import { SMALL_REPOSITORIES } from "./story/small-repositories.ts";

interface Progress {
  finished: boolean;
  created: { repo: string; by: string }[];
}

/** An imported repository may already have the story's name. */
async function createRepository(sandbox: Sandbox, { owner, name, createdBy }: Script): Promise<string> {
  const creator = sandbox.as(createdBy);
  const isTaken = (await creator.request("GET", `/repos/${owner}/${name}`)).status === 200;
  return creator.createRepository(owner, isTaken ? `${name}-story` : name);
}

/** Seeds the demo through GitHub's and Ibid's APIs, so that every page has data. Runs once per data folder. */
export async function playStory(sandbox: Sandbox, callIbid: IbidCall): Promise<void> {
  const progressFile = join(sandbox.dataDir, "sandbox-story.json");
  const earlier = readJson<Progress>(progressFile);
  if (earlier?.finished) return;
  // An interrupted story starts over.
  for (const { repo, by } of earlier?.created ?? []) await sandbox.as(by).request("DELETE", `/repos/${repo}`);

  const created: Progress["created"] = [];
  const record = (finished: boolean) => writeJson(progressFile, { finished, created } satisfies Progress);
  const plays: (() => Promise<void>)[] = [];
  for (const script of [SHOP, ...SMALL_REPOSITORIES]) {
    const repo = await createRepository(sandbox, script);
    created.push({ repo, by: script.createdBy });
    record(false);
    if (script === SHOP) await administer(callIbid, repo);
    plays.push(async () => {
      for (const chapter of script.chapters) await playChapter(sandbox, repo, chapter);
      if (script === SHOP) await recheck(callIbid, repo);
    });
  }
  // All are settled first, so that nothing is still pushing when the caller sees an error.
  for (const outcome of await Promise.allSettled(plays.map((play) => play()))) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  record(true);
}
