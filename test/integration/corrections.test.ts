import { describe, expect, test } from "vitest";
import { dumpDatabase } from "../support/database.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const FIVE = TIMEOUT_FACT.fact;
const THIRTY = "The API timeout is 30 seconds";
const timeout = (seconds) => ({ "src/http.ts": HTTP_FILE.replace("= 5", `= ${seconds}`) });
const recalled = async (repo, ref?) =>
  (await stack.recall(repo, { ref })).facts.map(({ fact, verification }) => `${verification}: ${fact}`);
const edit = (id, request) => stack.api("writer").patch(`/memories/${id}`, request);

async function withPull(files = timeout(30)) {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  await stack.push(repo, { "NEWS.md": "1.0\n" }, { branch: "release", from: "main" });
  const number = await stack.pull(repo, files);
  await stack.settled();
  const merge = async (method = "squash") => {
    await stack.github("writer").mergePull(repo, number, method);
    await stack.settled();
  };
  return { repo, id, number, merge, ref: `refs/pull/${number}/head` };
}

describe("a correction leaves each branch the wording that its code supports", () => {
  test.each(["merge", "squash"])("at a pull request's head, and after its %s", async (method) => {
    const { repo, id, number, ref, merge } = await withPull();
    expect((await stack.check(repo, number)).title).toBe("1 fact made stale");
    expect((await edit(id, { fact: THIRTY, ref })).body).toMatchObject({ id, fact: THIRTY, verification: "verified" });
    expect(await recalled(repo)).toEqual([`verified: ${FIVE}`]);
    expect((await stack.recall(repo, { ref })).facts).toMatchObject([{ id, fact: THIRTY }]);
    expect(await stack.check(repo, number)).toMatchObject({ conclusion: "success", title: "No fact left stale" });
    expect((await stack.as("writer").listGroups(repo)).groups).toEqual([]);

    await merge(method);
    expect(await recalled(repo)).toEqual([`verified: ${THIRTY}`]);
    expect(await recalled(repo, "release")).toEqual([`verified: ${FIVE}`]);
    expect(await stack.list(repo)).toMatchObject([{ id }]);
  });

  test("on the default branch, twice over, and the list shows one fact even once that is stale", async () => {
    const { repo, id, merge } = await withPull();
    await merge();
    await edit(id, { fact: THIRTY });
    const second = await stack.push(repo, { "NEWS.md": "2.0\n" });
    await stack.push(repo, timeout(60));
    await stack.settled();
    expect(await stack.list(repo)).toMatchObject([{ id, verification: "stale" }]);
    await edit(id, { fact: "The API timeout is 60 seconds", replaces: [] });
    expect([await recalled(repo, "release"), await recalled(repo, second), await recalled(repo)]).toEqual([
      [`verified: ${FIVE}`],
      [`verified: ${THIRTY}`],
      ["verified: The API timeout is 60 seconds"],
    ]);
  });

  test("on two branches that each change the value", async () => {
    const { repo, id, ref } = await withPull();
    await edit(id, { fact: THIRTY, ref });
    await stack.push(repo, timeout(60), { branch: "other", from: "main" });
    await edit(id, { fact: "The API timeout is 60 seconds", ref: "other" });
    expect([await recalled(repo), await recalled(repo, ref), await recalled(repo, "other")]).toEqual([
      [`verified: ${FIVE}`],
      [`verified: ${THIRTY}`],
      ["verified: The API timeout is 60 seconds"],
    ]);
  });

  test("words that the code does not bear out reach no branch, until they are re-anchored", async () => {
    const { repo, id, ref } = await withPull();
    const fact = "The API timeout is half a minute, or 45 seconds";
    expect((await edit(id, { fact, ref })).body.verification).toBe("stale");
    expect([await recalled(repo), await recalled(repo, ref)]).toEqual([[`verified: ${FIVE}`], []]);
    await edit(id, { citations: "src/http.ts:3", ref });
    expect([await recalled(repo), await recalled(repo, ref)]).toEqual([[`verified: ${FIVE}`], [`verified: ${fact}`]]);
  });

  test("with new words and new citations", async () => {
    const moved = { "src/http.ts": 'export * from "./net.ts";\n', "limits.yml": "api:\n  timeoutSeconds: 30\n" };
    const { repo, id, ref } = await withPull(moved);
    await edit(id, { fact: THIRTY, citations: "limits.yml:2", ref });
    expect([await recalled(repo), await recalled(repo, ref)]).toEqual([[`verified: ${FIVE}`], [`verified: ${THIRTY}`]]);
  });

  test("a further citation that is unchanged does not verify the new words on the old code", async () => {
    const { repo, id, ref } = await withPull();
    await stack.store(repo, { fact: FIVE, citations: "src/http.ts:5" });
    await edit(id, { fact: THIRTY, ref });
    expect(await recalled(repo)).toEqual([`verified: ${FIVE}`]);
  });

  test("the earlier wording does not return where it was called wrong", async () => {
    const line = (test) => ({ "src/ship.ts": `export const isFree = (order) => ${test};\n` });
    const repo = await stack.repository(line("order.total > limit"));
    const { id } = await stack.store(repo, { fact: "An order is free above the limit", citations: "src/ship.ts:1" });
    await stack.push(repo, line("order.weight < limit"));
    await edit(id, { fact: "An order is free below the weight limit" });
    await stack.push(repo, line("order.volume < limit"));
    await stack.settled();
    expect([await recalled(repo), await stack.list(repo)]).toMatchObject([[], [{ id, verification: "stale" }]]);
  });

  test("going back to the earlier wording leaves one fact", async () => {
    const { repo, id, ref } = await withPull();
    await edit(id, { fact: THIRTY, ref });
    expect((await edit(id, { fact: FIVE })).body).toMatchObject({ id, verification: "verified" });
    expect(await stack.context.db.memory.count({ where: { repository: { slug: repo } } })).toBe(1);
  });

  test("an export brings both wordings back, and a delete takes both", async () => {
    const { repo, id, ref } = await withPull();
    await edit(id, { fact: THIRTY, ref });
    const records = await stack.export("writer", `/repos/${repo}`, { kind: "facts" });
    await stack.api("writer").delete(`/memories/${id}`);
    expect(await recalled(repo)).toEqual([]);
    await stack.api("writer").post("/imports", records.map((record) => JSON.stringify(record)).join("\n"));
    const [correction] = (await stack.recall(repo, { ref })).facts;
    expect(correction.fact).toBe(THIRTY);
    expect((await stack.recall(repo)).facts).toMatchObject([{ fact: FIVE, earlierWordingOf: correction.id }]);
  });
});

describe("re-anchoring", () => {
  const moved = { "src/http.ts": 'export * from "./net.ts";\n', "limits.yml": "api:\n  timeout: 5s\n" };

  test("at a pull request's head keeps the fact on the default branch, and follows the new code alone once merged", async () => {
    const { repo, id, ref, merge } = await withPull(moved);
    await edit(id, { citations: "limits.yml:2", ref });
    expect([await recalled(repo), await recalled(repo, ref)]).toEqual([[`verified: ${FIVE}`], [`verified: ${FIVE}`]]);
    await merge();
    await stack.push(repo, { "src/http.ts": HTTP_FILE, "limits.yml": "api:\n  timeout: 30s\n" });
    expect([await recalled(repo), await recalled(repo, "release")]).toEqual([[], [`verified: ${FIVE}`]]);
  });

  test("adding a citation of a pull request's code keeps it too", async () => {
    const { repo, id, ref } = await withPull({ "limits.yml": "timeout: 5s\n" });
    await edit(id, { citations: [{ type: "kept", position: 0 }, "limits.yml:1"], ref });
    expect(await recalled(repo)).toEqual([`verified: ${FIVE}`]);
  });

  test.each(["line 6", "7", "the constant"])(
    "to `%s` is refused, and the stale value stays withheld",
    async (place) => {
      const { repo, id, ref } = await withPull();
      await stack.store(repo, { fact: FIVE, citations: "src/http.ts:5" });
      for (const citations of [place, [place, { type: "kept", position: 1 }]])
        expect((await edit(id, { citations, ref })).body.code).toBe("citation_required");
      expect(await recalled(repo, ref)).toEqual([]);
    },
  );

  test("the last citation of code goes only when the request says so", async () => {
    const repo = await stack.repository();
    const { id } = await stack.store(repo, { fact: FIVE, citations: ["src/http.ts:3", 'User input: "five"'] });
    const citations = [{ type: "kept", position: 1 }];
    expect((await edit(id, { citations })).body.code).toBe("citation_required");
    expect((await edit(id, { citations, unanchor: true })).body.verification).toBe("unanchored");
  });
});

describe("earlier wordings", () => {
  test("taking a remark out of a stale fact keeps no copy for other branches", async () => {
    const { repo, id, ref } = await withPull();
    await edit(id, { fact: `${FIVE}, since Quentin insisted` });
    await edit(id, { fact: FIVE, ref });
    expect((await stack.recall(repo)).facts).toMatchObject([{ id, fact: FIVE }]);
  });

  test("a writer deletes them, with their quotes and their copies", async () => {
    const repo = await stack.repository();
    const fact = `${FIVE}, since Zebulon insisted`;
    const { id } = await stack.store(repo, {
      fact,
      citations: ["src/http.ts:3", 'User input: "Zebulon wants it short"'],
    });
    await stack.push(repo, timeout(30));
    await edit(id, { fact: THIRTY });
    expect((await stack.api("reader").delete(`/memories/${id}/wordings`)).status).toBe(403);
    expect((await stack.api("writer").delete(`/memories/${id}/wordings`)).status).toBe(204);
    await stack.settled();
    expect(await dumpDatabase(stack.context.db)).not.toContain("Zebulon");
    expect(await recalled(repo)).toEqual([`verified: ${THIRTY}`]);
  });
});

describe("a snippet that is edited before it is pushed", () => {
  const snippet = "export function orderTotal(items) {";
  const file = (first) => ({ "src/total.ts": `${first}\n  return sum(items.map(price));\n}\n` });
  const fact = "orderTotal adds up the items";
  const store = (repo) => stack.store(repo, { fact, citations: [{ type: "file", path: "src/total.ts", snippet }] });

  test("is edited, for every client, until it is confirmed", async () => {
    const repo = await stack.repository();
    const { id } = await store(repo);
    await stack.push(repo, file("export function orderTotal(items): number {"));
    await stack.settled();
    expect(await recalled(repo)).toEqual([`edited: ${fact}`]);
    const { body } = await stack.api("reader").post("/recall/candidates", { repository: repo });
    expect(body.facts).toMatchObject([{ id, verification: "edited" }]);
    expect(JSON.stringify(body)).not.toContain(snippet);
    expect((await stack.api("writer").post(`/memories/${id}/confirm`, {})).body.verification).toBe("verified");
  });

  test("is not taken for the line that it is an edit of, but a person can say that it is", async () => {
    const repo = await stack.repository(file("function orderTotal(items) {"));
    const { id } = await store(repo);
    await stack.push(repo, file("// Sums.\nfunction orderTotal(items) {"));
    await stack.settled();
    expect((await stack.get(id)).verification).toBe("pending");
    expect((await stack.api("writer").post(`/memories/${id}/confirm`, {})).body.verification).toBe("verified");
  });

  test("stays pending where the value that it states never arrived, until it is corrected", async () => {
    const repo = await stack.repository();
    const citations = [{ type: "file", path: "src/http.ts", snippet: "export const API_TIMEOUT = 30;" }];
    const { id } = await stack.store(repo, { fact: THIRTY, citations });
    await stack.push(repo, timeout(10));
    await stack.settled();
    expect((await stack.api("writer").post(`/memories/${id}/confirm`, {})).body.verification).toBe("pending");
    expect((await edit(id, { fact: `${THIRTY}, not 10` })).body.verification).toBe("pending");
    await edit(id, { fact: "The API timeout is 10 seconds" });
    expect(await recalled(repo)).toEqual(["verified: The API timeout is 10 seconds"]);
  });
});

test("a flag in another case is another fact", async () => {
  const repo = await stack.repository();
  const store = (flag) =>
    stack.api("writer").post(`/repos/${repo}/facts`, {
      fact: `Delete merged branches with \`git branch ${flag}\``,
      citations: 'User input: "so"',
    });
  expect([await store("-d"), await store("-D"), await store("-D")].map(({ body }) => body.outcome)).toEqual([
    "created",
    "created",
    "reinforced",
  ]);
});

test("a repeat that changes the case of a word corrects the spelling", async () => {
  const repo = await stack.repository();
  const store = (fact) => stack.store(repo, { fact, citations: 'User input: "so"' });
  const { id } = await store("Set the log level to DEBUG");
  expect(await store("Set the log level to debug.")).toMatchObject({ id, fact: "Set the log level to debug." });
  expect(await store("SET THE LOG LEVEL TO DEBUG")).toMatchObject({ id, fact: "Set the log level to debug." });
});
