import { expect, test } from "vitest";
import { purgeExpired } from "../../lib/operations/system/purge-expired.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const said = (fact) => ({ fact, citations: "agreed in a meeting" });
const order = async (repo, query) => (await stack.list(repo, query)).map(({ fact }) => fact);

async function vote(login, { id }, direction) {
  expect((await stack.api(login).post(`/memories/${id}/votes`, { direction })).status).toBe(204);
}

test("votes order the list and recall, and an echo earns no rank", async () => {
  const repo = await stack.repository();
  const [first, second] = [await stack.store(repo, said("First")), await stack.store(repo, said("Second"))];
  for (let count = 0; count < 3; count++) await vote("writer", await stack.store(repo, said("First")), "upvote");
  expect(await order(repo)).toEqual(["Second", "First"]);
  await vote("repo-admin", first, "upvote");
  expect((await stack.recall(repo)).facts.map(({ id }) => id)).toEqual([first.id, second.id]);
  await vote("repo-admin", first, "downvote");
  expect(await order(repo)).toEqual(["Second", "First"]);
});

test("recent votes weigh more", async () => {
  const repo = await stack.repository();
  await vote("repo-admin", await stack.store(repo, said("Old, with two votes")), "upvote");
  stack.advanceDays(45);
  await stack.store(repo, said("New, with one"));
  expect(await order(repo)).toEqual(["New, with one", "Old, with two votes"]);
});

test("three different voters hide a fact, unless an upvote comes between, and only a confirmation restores it", async () => {
  const repo = await stack.repository();
  const fact = await stack.store(repo, said("Disputed"));
  for (const login of ["repo-admin", "repo-admin", "repo-admin", "org-owner"]) await vote(login, fact, "downvote");
  await vote("writer", fact, "upvote");
  for (const login of ["two-orgs", "org-owner"]) await vote(login, fact, "downvote");
  expect(await order(repo)).toEqual(["Disputed"]);

  await vote("repo-admin", fact, "downvote");
  expect([await order(repo), await order(repo, "state=hidden"), (await stack.recall(repo)).facts]).toEqual([
    [],
    ["Disputed"],
    [],
  ]);
  expect((await stack.store(repo, said("Disputed"))).state).toBe("hidden");
  expect((await stack.api("writer").post(`/memories/${fact.id}/confirm`)).body.state).toBe("active");
  expect((await stack.recall(repo)).facts).toHaveLength(1);
});

test("a fact expires 90 days after its last upvote, whatever else happens to it", async () => {
  const repo = await stack.repository();
  const [renewed, neglected] = [await stack.store(repo, said("Renewed")), await stack.store(repo, said("Neglected"))];
  stack.advanceDays(89);
  await vote("writer", renewed, "upvote");
  await vote("repo-admin", neglected, "downvote");
  await stack.api("writer").patch(`/memories/${neglected.id}`, { reason: "Edited" });
  expect((await stack.recall(repo)).facts).toHaveLength(2);

  stack.advanceDays(1);
  expect([await order(repo), (await stack.recall(repo)).omitted]).toEqual([["Renewed"], 0]);
  expect((await stack.api("writer").post(`/memories/${neglected.id}/votes`, { direction: "upvote" })).status).toBe(404);
  const again = await stack.store(repo, said("Neglected"));
  expect(again.id).not.toBe(neglected.id);

  stack.advanceDays(89);
  await purgeExpired(stack.context);
  expect(await stack.context.db.memory.findMany({ select: { id: true } })).toEqual([{ id: again.id }]);
  expect(await stack.context.db.$queryRaw`SELECT name FROM pgboss.schedule`).toContainEqual({ name: "purge" });
});
