import { join } from "node:path";
import { readJson, writeJson } from "./json-file.ts";
import type { Sandbox } from "./start-sandbox.ts";
import { administer, type IbidCall, recheck } from "./story/administration.ts";
import { workForADay } from "./story/agents-at-work.ts";
import { playChapter } from "./story/play-chapter.ts";
import type { Script } from "./story/script.ts";
import { SHOP } from "./story/shop.ts";
import { SMALL_REPOSITORIES } from "./story/small-repositories.ts";

interface Progress {
  finished: boolean;
  created: { repo: string; by: string }[];
}

interface Ibid {
  call: IbidCall;
  /** Sets Ibid's clock back, so that the charts by day have a past. */
  setDaysAgo(days: number): void;
}

const DAYS_PER_CHAPTER = 3;

/** An imported repository may already have the story's name. */
async function createRepository(sandbox: Sandbox, { owner, name, createdBy }: Script): Promise<string> {
  const creator = sandbox.as(createdBy);
  const isTaken = (await creator.request("GET", `/repos/${owner}/${name}`)).status === 200;
  return creator.createRepository(owner, isTaken ? `${name}-story` : name);
}

/** The shop's chapters, with agents at work between them, up to today. */
async function playShop(sandbox: Sandbox, { call, setDaysAgo }: Ibid, shop: string): Promise<void> {
  let daysAgo = DAYS_PER_CHAPTER * SHOP.chapters.length;
  setDaysAgo(daysAgo);
  await administer(call, shop);
  for (const chapter of SHOP.chapters) {
    await playChapter(sandbox, shop, chapter);
    for (let day = 0; day < DAYS_PER_CHAPTER; day++) {
      setDaysAgo(--daysAgo);
      await workForADay(call, shop, daysAgo);
    }
    await recheck(call, shop);
  }
}

/** Seeds the demo through GitHub's and Ibid's APIs, so that every page has data. Runs once per data folder. */
export async function playStory(sandbox: Sandbox, ibid: Ibid): Promise<void> {
  const progressFile = join(sandbox.dataDir, "sandbox-story.json");
  const earlier = readJson<Progress>(progressFile);
  if (earlier?.finished) return;
  // An interrupted story starts over.
  for (const { repo, by } of earlier?.created ?? []) await sandbox.as(by).request("DELETE", `/repos/${repo}`);

  const created: Progress["created"] = [];
  const record = (finished: boolean) => writeJson(progressFile, { finished, created } satisfies Progress);
  for (const script of [SHOP, ...SMALL_REPOSITORIES]) {
    const repo = await createRepository(sandbox, script);
    created.push({ repo, by: script.createdBy });
    record(false);
    if (script === SHOP) await playShop(sandbox, ibid, repo);
    else for (const chapter of script.chapters) await playChapter(sandbox, repo, chapter);
  }
  record(true);
}
