import { expect, test } from "vitest";
import { playStory } from "../../../lib/sandbox/story.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, writer } = rig;

const view = async (path: string) => (await fetch(sandbox.url + path)).text();

function submit(path: string, fields: Record<string, string> = {}, origin = sandbox.url): Promise<Response> {
  return fetch(sandbox.url + path, { method: "POST", body: new URLSearchParams(fields), headers: { origin } });
}

test("the tour teaches, merges, renames, changes and reverts, on a path that was free", async () => {
  const repo = await rig.newRepository();
  await writer.push(repo, { files: { "api-timeout.ts": "taken" } });
  expect(await (await submit(`/${repo}/tour`)).text()).toContain("/ibid remember The API timeout is 5 seconds");
  const command = { who: "writer", path: "api-timeout-2.ts", line: "4", body: "/ibid help" };
  const answered = await (await submit(`/${repo}/pull/1/comments`, command)).text();
  expect(answered).toContain(`<a href="${rig.appUrl}/fact" rel="noreferrer">Remembered</a>. </p>`);
  expect(answered).not.toContain("http-equiv");

  await submit(`/${repo}/pull/1/merge`, { method: "squash" });
  for (const [push, seconds] of Object.entries({ rename: 5, raise: 30, revert: 5 })) {
    expect((await submit(`/${repo}/push`, { push })).status).toBe(200);
    expect(await writer.readFile(repo, "api-settings.ts")).toContain(`API_TIMEOUT = ${seconds};`);
  }
  await submit(`/${repo}/edit?path=a.txt`, { newPath: "docs/b.txt", content: "new\r\n" });
  expect(await writer.readFile(repo, "docs/b.txt")).toBe("new\n");
});

test("a page refreshes itself while a command has no answer", async () => {
  const { repo } = await rig.newPull();
  sandbox.webhooks.hold();
  await writer.issueComment(repo, 1, "/ibid help");
  expect(await view(`/${repo}/pull/1`)).toContain('http-equiv="refresh"');
  await Promise.all(sandbox.webhooks.release().map(sandbox.webhooks.send));
  expect(await view(`/${repo}/pull/1`)).not.toContain("http-equiv");
});

test("links that Ibid makes resolve, and users' text stays text", async () => {
  const { repo } = await rig.newPull();
  const sha = await writer.push(repo, { branch: "topic/one", message: "<i>", files: { "<i>/a #1%.txt": "<i>" } });
  const { html_url } = await writer.issueComment(repo, 1, "<i> [run](javascript:alert)");
  const expected = {
    "pull/1": `id="${new URL(html_url).hash.slice(1)}"`,
    [`blob/topic/one/<i>/${encodeURIComponent("a #1%.txt")}`]: 'id="L1"',
    [`tree/${sha}`]: "a.txt",
    [`commit/${sha}`]: "a #1%.txt",
  };
  for (const [path, content] of Object.entries(expected)) {
    const page = await view(`/${repo}/${path}`);
    expect(page).toContain(content);
    expect(page).not.toMatch(/<i>|href="javascript/);
  }
});

test("a form takes posts from the sandbox's own pages only", async () => {
  const { repo } = await rig.newPull();
  expect((await submit(`/${repo}/pull/1/merge`, { method: "merge" }, rig.appUrl)).status).toBe(403);
  expect((await submit(`/${repo}/pull/1/merge`, { method: "merge" })).status).toBe(200);
});

test("the story starts over if it was interrupted, and then plays no more", async () => {
  const play = () => playStory(sandbox, { call: async () => ({ items: [], facts: [] }), setDaysAgo() {} });
  sandbox.faults.set({ kind: "failing", match: /git-receive-pack/ });
  await expect(play()).rejects.toThrow("500");
  sandbox.faults.clear();

  const events = await rig.webhooksOf(play);
  const commands = events.filter(({ payload }) => payload.comment?.body.startsWith("/ibid remember"));
  expect(commands).toHaveLength(14);
  expect(await writer.readFile("acme/shop", "src/money.ts")).toContain("locale: string");
  expect(await writer.readFile("acme/shop", "src/cart.ts")).toContain("MAX_CART_ITEMS = 200");
  expect(await writer.readFile("acme/shop", "src/cart.ts", "release/1.0")).toContain("MAX_CART_ITEMS = 50");
  expect((await writer.request("GET", "/repos/acme/shop/pulls")).body).toMatchObject([
    { title: "Try payments more often" },
    { title: "Add refunds" },
  ]);
  expect(await rig.webhooksOf(play)).toEqual([]);
});
