import { beforeEach, expect, test } from "vitest";
import { machineOf } from "../support/machine.ts";
import { sessionCookie } from "../support/session.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ pages: true });

async function textOf(login, path) {
  const cookie = await sessionCookie(stack.context, stack.sandbox.users[login]);
  const html = await (await fetch(stack.url + path, { headers: { cookie } })).text();
  return html.replace(/<script.*?<\/script>|<[^>]*>/gs, "");
}

beforeEach(async () => {
  await stack.resetPolicy();
  await stack.policy("acme", { preferences: "enabled" });
  await stack.policy("globex", { preferences: "enabled" });
});

test("someone who must choose a billing entity is told so everywhere, and still gets facts", async () => {
  const { repo, root, ...machine } = await machineOf(stack);
  const { token } = (await stack.api("two-orgs").post("/user/tokens", { name: "client" })).body;
  const ibid = (args, options = {}) => machine.ibid(args, { ...options, variables: { IBID_TOKEN: token } });
  await stack.store(repo, TIMEOUT_FACT);
  const advice = `Choose a default billing entity at ${stack.url}/settings`;
  const { facts, status } = (await stack.api("two-orgs").post("/recall", { repository: repo })).body;
  expect([facts.length, status]).toMatchObject([
    1,
    {
      facts: { allowed: true, needsBillingEntity: true },
      preferences: { allowed: false, blockedBy: "user", needsBillingEntity: true },
    },
  ]);

  expect((await ibid(["status"])).stdout).toMatch(/Facts +recall only.*\nPreferences +blocked.*Choose a default/);
  expect((await ibid(["doctor"])).stdout).toContain("Facts are recalled only");
  const input = { hook_event_name: "SessionStart", session_id: "one", cwd: root };
  expect((await ibid(["context", "--client", "claude-code"], { input })).stdout).toContain(advice);
  const agent = await machine.agent([], { IBID_TOKEN: token });
  expect(JSON.stringify(await agent.call("read_memories"))).toContain(advice);

  expect(await textOf("two-orgs", "/settings")).toMatch(/preferencesIn effect: off.*factsIn effect: recall only/s);
  const explained = await textOf("org-owner", `/orgs/acme/access?user=two-orgs&repository=${repo}`);
  expect(explained).toMatch(/: recall only.*Preferences of two-orgs: blocked/s);

  await stack.chooseEntity("two-orgs", "acme");
  expect((await ibid(["status"])).stdout).toMatch(/Facts +allowed\nPreferences +allowed/);
});

test.each([
  ["the last known members", true],
  ["no known members", false],
])("while GitHub is down, with %s, the pages keep what does not need it", async (_, areKnown) => {
  const [repo, api] = [await stack.repository(), stack.api("writer")];
  await api.delete("/user/notes");
  await api.patch("/user/settings", { requireApproval: true });
  await stack.store(repo, TIMEOUT_FACT);
  await api.post("/user/notes", { command: "create", path: "/memories/repo/a.md", file_text: "So", repository: repo });
  await stack.settled();
  if (!areKnown) await stack.context.db.lastKnownPeople.deleteMany();
  stack.sandbox.faults.set({ kind: "failing" });
  stack.advanceDays(0.01);

  const settings = await textOf("writer", "/settings");
  expect(settings).toMatch(/waiting facts? cannot be shown until GitHub/);
  expect(settings).toMatch(/Not shown until GitHub answers.*Notes cannot be exported/s);
  await expect(stack.as("writer").exportNotes()).rejects.toMatchObject({ code: "github_unavailable" });
  expect((await api.get("/user/audit?action=export")).body.items).toEqual([]);
  expect(settings).toContain(`Remember my preferencesIn effect: ${areKnown ? "on" : "unknown"}`);
  expect(settings.includes("GitHub did not say which organizations you are in")).toBe(!areKnown);
  const home = await textOf("writer", "/");
  expect(home).toMatch(/Your repositories.* may be missing from this page.*1 note waiting.*Connect your agent/s);
  expect(home).not.toContain("No repositories");

  const { revision } = (await stack.as("writer").inspectSettings()).settings;
  await stack.as("writer").updateSettings({ preferences: false, revision });
  expect(await textOf("writer", "/settings")).toContain("Remember my preferencesIn effect: off");
});
