import { afterEach, expect, test } from "vitest";
import { RULE, reviewing, withFetch } from "../support/reviews.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const { queue, reviewed } = reviewing(stack);
const CODE = withFetch("loadPayroll");

afterEach(() => stack.resetPolicy());

async function comment(repo, number, path) {
  await stack.github("repo-admin").reviewComment(repo, number, { body: RULE, path, line: 3 });
}

test("a comment on a file in app/(admin)/ reaches neither the model nor the queue, but one in app/admin/ does", async () => {
  const model = await stack.allowModel();
  await stack.policy("acme", { sensitivePaths: ["app/(admin)/"] });
  const repo = await stack.repository();
  const number = await stack.pull(repo, { "app/(admin)/page.ts": CODE, "app/admin/page.ts": withFetch("open") });
  await comment(repo, number, "app/(admin)/page.ts");
  expect([await queue(repo), model.requests]).toEqual([[], []]);
  await comment(repo, number, "app/admin/page.ts");
  await stack.settled();
  expect(model.requests.map(({ question }) => question.code.path)).toEqual(["app/admin/page.ts"]);
});

test("a file that a pull request moves out of a sensitive folder, with an edit, stays sensitive", async () => {
  const model = await stack.allowModel();
  await stack.policy("acme", { sensitivePaths: ["vault/"] });
  const repo = await stack.repository({ "vault/pay.ts": CODE });
  const number = await stack.pull(repo, { "vault/pay.ts": null, "src/pay.ts": `${CODE}export const more = 1;\n` });
  await comment(repo, number, "src/pay.ts");
  expect([await queue(repo), model.requests]).toEqual([[], []]);
});

test("so does one that moves into it between the comment and its study", async () => {
  const model = await stack.allowModel();
  await stack.policy("acme", { sensitivePaths: ["vault/"] });
  const repo = await stack.repository();
  const number = await stack.pull(repo, { "src/pay.ts": CODE });
  await stack.settled();
  stack.sandbox.webhooks.hold();
  await comment(repo, number, "src/pay.ts");
  await stack.push(repo, { "src/pay.ts": null, "vault/pay.ts": CODE }, { branch: "change" });
  for (const delivery of stack.sandbox.webhooks.release()) await stack.sandbox.webhooks.send(delivery);
  expect([await queue(repo), model.requests]).toEqual([[], []]);
});

test("the model is shown no fact whose code is in a sensitive file, or was when it was cited", async () => {
  const files = Object.fromEntries(
    ["in", "out", "open"].map((name) => [name, `export const ${name}Client = "${name}";\n`]),
  );
  const repo = await stack.repository({ "src/in.ts": files.in, "vault/out.ts": files.out, "src/open.ts": files.open });
  const paths = ["src/in.ts", "vault/out.ts", "src/open.ts"];
  for (const [index, path] of paths.entries())
    await stack.store(repo, { fact: `The shared httpClient of team ${index} has a pool`, citations: `${path}:1` });
  await stack.push(repo, { "src/in.ts": null, "vault/in.ts": files.in, "vault/out.ts": null, "src/out.ts": files.out });
  await stack.settled();
  await stack.policy("acme", { sensitivePaths: ["vault/"] });
  const model = await stack.allowModel();
  await reviewed(repo, RULE);
  await stack.settled();
  expect(model.requests[0].question.neighbours).toEqual([{ number: 1, text: expect.stringContaining("team 2") }]);
});

test("sensitive files teach no rule and no habit, and a rename into them is not put into a fact's words", async () => {
  await stack.policy("acme", { sensitivePaths: ["(private)/"] });
  const repo = await stack.repository({ "(private)/AGENTS.md": "# Rules\n\n- Never log payroll amounts.\n" });
  for (let version = 1; version <= 6; version++) {
    for (const pair of [
      ["api/schema.json", "client/types.ts"],
      ["(private)/rates.json", "billing/tax.ts"],
    ])
      await stack.push(repo, Object.fromEntries(pair.map((path) => [path, `${path} ${version}\n`])));
  }
  const [suggestion, ...others] = await queue(repo);
  expect([suggestion.fact, others]).toEqual([expect.stringContaining("`client/types.ts`"), []]);
  await stack.api("writer").post(`/repos/${repo}/suggestions/approve`, { ids: [suggestion.id] });

  await stack.push(repo, { "client/types.ts": null, "(private)/merger.ts": "client/types.ts 6\n" });
  await stack.settled();
  expect((await stack.list(repo)).map(({ fact }) => fact)).toEqual([suggestion.fact]);
});
