import { expect, onTestFinished, test } from "vitest";
import { createUserClient } from "../../lib/sandbox/user-client.ts";
import { apiClient } from "../support/http.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";

test.each([
  [["--help"], 0],
  [["serve", "--help"], 0],
  [["demo", "--help"], 0],
  [["triage", "--help"], 0],
  [[], 2],
  [["dance"], 2],
  [["serve", "--port", "http"], 2],
  [["demo", "--colour"], 2],
])("ibid %j exits with %i, and keeps complaints off standard output", async (args, expected) => {
  const { code, stdout, stderr } = await startIbid(args).ended;
  expect([code, stdout !== "", stderr !== ""]).toEqual([expected, expected === 0, expected !== 0]);
});

test("the demo ignores DATABASE_URL, prints one line, and loses nothing over a kill -9", async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const start = (...more) => {
    const ibid = startIbid(["demo", "--empty", "--json", "--port", "0", "--data-dir", folder.path, ...more], {
      DATABASE_URL: "nonsense",
    });
    onTestFinished(() => ibid.stop());
    return ibid;
  };
  const first = start();
  const before = JSON.parse(await first.ready());
  const { githubToken, ibidToken } = before.users.writer;
  await createUserClient({ ...before.github, login: "writer", token: githubToken }).createRepository("acme", "shop");
  await apiClient(before.url, ibidToken).post("/repos/acme/shop/facts", {
    fact: "Use tabs",
    citations: "agreed in a meeting",
  });
  expect(await start().ended).toMatchObject({ code: 1, stderr: expect.stringContaining("Another Ibid process") });
  expect((await first.stop("SIGKILL")).stdout.trim().split("\n")).toHaveLength(1);

  expect(await start("--repo", folder.path).ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a git repository"),
  });
  const after = JSON.parse(await start().ready());
  expect(after.users).toEqual(before.users);
  expect((await apiClient(after.url, ibidToken).get("/repos/acme/shop/facts")).body.items).toMatchObject([
    { fact: "Use tabs" },
  ]);
});
