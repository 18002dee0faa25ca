import { beforeEach, describe, expect, test } from "vitest";
import { dumpDatabase } from "../support/database.ts";
import { apiClient } from "../support/http.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const texts = (memories) => memories.map(({ fact }) => fact);
const edit = async (id, request, login = "writer") => (await stack.api(login).patch(`/memories/${id}`, request)).body;
const decide = (verb, id, revision?, login = "org-owner") =>
  stack.api(login).post(`/memories/${id}/${verb}`, { revision });

beforeEach(async () => {
  await stack.resetPolicy();
  await stack.context.db.memory.deleteMany({ where: { scope: "user" } });
  await stack.policy("acme", { preferences: "enabled" });
});

describe("facts, where the repository requires approval", () => {
  const REWORDED = "Calls to the API have a timeout of 5 seconds";

  async function approvedFact() {
    const repo = await stack.repository();
    const { id } = await stack.store(repo, TIMEOUT_FACT);
    await stack.policy(repo, { requireApproval: true });
    const queue = async () => (await stack.api("org-owner").get(`/repos/${repo}/suggestions`)).body.items;
    return { repo, id, queue, recalled: async () => texts((await stack.recall(repo)).facts) };
  }

  test("the approved version is recalled until another writer approves the edit", async () => {
    const { repo, id, queue, recalled } = await approvedFact();
    const proposed = await edit(id, { fact: REWORDED, reason: "Unapproved reason" });
    expect(proposed).toMatchObject({ id, state: "suggested", fact: REWORDED, approved: { fact: TIMEOUT_FACT.fact } });
    expect(await queue()).toMatchObject([proposed]);
    expect(await stack.get(id)).toMatchObject({
      state: "active",
      fact: TIMEOUT_FACT.fact,
      revision: proposed.revision,
      pendingEdit: { fact: REWORDED, editedBy: "writer" },
    });
    for (const route of ["/recall", "/recall/candidates"]) {
      const { body } = await stack.api("reader").post(route, { repository: repo });
      expect(texts(body.facts)).toEqual([TIMEOUT_FACT.fact]);
      expect(JSON.stringify(body)).not.toContain("Unapproved");
    }
    expect((await stack.as("writer").listWaitingFacts()).items).toMatchObject([{ memory: { id }, mayApprove: false }]);

    expect((await decide("confirm", id, proposed.revision, "writer")).status).toBe(403);
    expect((await decide("confirm", id, proposed.revision)).body).toMatchObject({ id, state: "active" });
    expect([await recalled(), await queue()]).toEqual([[REWORDED], []]);
  });

  test("rejecting drops only the edit, and leaves none of its words", async () => {
    const { repo, id, queue, recalled } = await approvedFact();
    await edit(id, { fact: "The API timeout is 5 seconds, xylophone" });
    const { body } = await stack.api("org-owner").post(`/repos/${repo}/suggestions/reject`, { ids: [id] });
    expect([body, await recalled(), await queue()]).toEqual([{ rejected: 1 }, [TIMEOUT_FACT.fact], []]);
    expect(await dumpDatabase(stack.context.db)).not.toContain("xylophone");
    expect((await decide("reject", id)).body.code).toBe("conflict");
  });

  test.each([
    ["text", { fact: "Something unseen about the timeout" }],
    ["reason", { reason: "Unseen" }],
    ["cited lines", { citations: "src/http.ts:3-5" }],
  ])("a decision names the revision shown, and a changed %s is a conflict", async (_, change) => {
    const { repo, id, recalled } = await approvedFact();
    const suggestion = await stack.store(repo, { fact: "Orders are fetched by id", citations: "src/http.ts:5" });
    for (const shown of [suggestion, await edit(id, { subject: "limits" })]) {
      await edit(shown.id, change);
      const batch = { ids: [shown.id], revisions: { [shown.id]: shown.revision } };
      const post = (verb) => stack.api("org-owner").post(`/repos/${repo}/suggestions/${verb}`, batch);
      expect((await decide("confirm", shown.id, shown.revision)).body.code).toBe("conflict");
      expect((await post("approve")).body).toMatchObject({ approved: 0, refused: [{ code: "conflict" }] });
      expect((await post("reject")).body.code).toBe("conflict");
      await decide("reject", shown.id);
    }
    expect(await recalled()).toEqual([TIMEOUT_FACT.fact]);
  });

  test("a comment approves an edit only by its revision", async () => {
    const { repo, id, recalled } = await approvedFact();
    const number = await stack.pull(repo, { "a.txt": "a\n" });
    const { revision: outdated } = await edit(id, { reason: "A first try" });
    const { revision } = await edit(id, { fact: REWORDED });
    const say = async (body) => {
      await stack.github("org-owner").issueComment(repo, number, body);
      return (await stack.replies(repo, number)).at(-1);
    };
    expect(await say(`/ibid confirm ${id}`)).toContain(`/ibid confirm ${id} ${revision}`);
    expect(await say(`/ibid confirm ${id} ${outdated}`)).toContain(`/ibid confirm ${id} ${revision}`);
    expect(await recalled()).toEqual([TIMEOUT_FACT.fact]);
    expect(await say(`/ibid confirm ${id} ${revision}`)).toContain("Confirmed");
    expect(await recalled()).toEqual([REWORDED]);
  });

  test("an approved correction leaves the default branch its wording", async () => {
    const { repo, id, recalled } = await approvedFact();
    await stack.pull(repo, { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") });
    await edit(id, { fact: "The API timeout is 30 seconds", ref: "change" });
    expect((await stack.recall(repo, { ref: "change" })).facts).toEqual([]);
    expect((await decide("confirm", id)).status).toBe(200);
    expect(await recalled()).toEqual([TIMEOUT_FACT.fact]);
    expect((await stack.recall(repo, { ref: "change" })).facts).toMatchObject([{ id, verification: "verified" }]);
  });

  test("a repeat brings neither words nor a replacement past approval", async () => {
    const { repo, id, recalled } = await approvedFact();
    const other = await stack.store(repo, { fact: "Orders are fetched by id", citations: "src/http.ts:5" });
    await decide("confirm", other.id);
    const citations = ['User input: "unapproved words"', "src/http.ts:1 (unapproved note)"];
    await stack.store(repo, { fact: TIMEOUT_FACT.fact, citations, replaces: other.id });
    expect(await recalled()).toHaveLength(2);
    expect(JSON.stringify(await stack.recall(repo))).not.toContain("unapproved");
    await decide("confirm", id);
    expect(await recalled()).toEqual([TIMEOUT_FACT.fact]);
  });
});

describe("preferences", () => {
  const store = async (fact, more = {}) =>
    (await stack.api("writer").post("/user/preferences", { fact, citations: `User input: "${fact}"`, ...more })).body
      .memory;
  const recalled = async () => texts((await stack.api("writer").post("/recall", {})).body.preferences).sort();
  const requireApproval = () => stack.api("writer").patch("/user/settings", { requireApproval: true });

  test("an agent's edit waits beside the approved one, and its own token cannot decide", async () => {
    const { id } = await store("Use tabs");
    await requireApproval();
    const { token } = (await stack.api("writer").post("/user/tokens", { name: "agent", scope: "memory" })).body;
    const agent = apiClient(stack.url, token);
    const first = (await agent.patch(`/memories/${id}`, { fact: "Use spaces" })).body;
    expect(first).toMatchObject({ state: "suggested", fact: "Use spaces", approved: { fact: "Use tabs" } });
    for (const verb of ["confirm", "reject"])
      expect((await agent.post(`/memories/${id}/${verb}`, {})).status).toBe(403);
    expect(JSON.stringify((await stack.api("org-owner").get("/orgs/acme/preferences")).body)).not.toContain("spaces");

    const second = await edit(id, { reason: "Unseen" });
    expect((await decide("confirm", id, first.revision, "writer")).body.code).toBe("conflict");
    expect((await decide("reject", id, second.revision, "writer")).status).toBe(204);
    expect(await recalled()).toEqual(["Use tabs"]);
    await decide("confirm", id, (await edit(id, { fact: "Use spaces" })).revision, "writer");
    expect(await recalled()).toEqual(["Use spaces"]);
  });

  test("under approval, what a repeat replaces waits, for a preference and for a fact", async () => {
    const repo = await stack.repository();
    const [tabs, brevity] = [await store("Use tabs"), await store("Answer briefly")];
    await stack.store(repo, TIMEOUT_FACT);
    const other = await stack.store(repo, { fact: "Orders are fetched by id", citations: "src/http.ts:5" });
    await requireApproval();
    expect((await store("Use tabs", { replaces: brevity.id })).pendingEdit.replaces).toEqual([brevity.id]);
    await stack.store(repo, { ...TIMEOUT_FACT, replaces: other.id });
    expect(await recalled()).toEqual(["Answer briefly", "Use tabs"]);
    expect((await stack.recall(repo)).facts).toHaveLength(2);
    await decide("confirm", tabs.id, undefined, "writer");
    expect(await recalled()).toEqual(["Use tabs"]);
  });

  test("an owner's agent cannot delete a member's", async () => {
    const { id } = await store("Use tabs");
    const { token } = (await stack.api("org-owner").post("/user/tokens", { name: "agent" })).body;
    expect((await apiClient(stack.url, token).delete(`/memories/${id}`)).status).toBe(403);
  });

  test("an edit drops the old wording and its quote", async () => {
    const { id } = await store("Explain slowly, since I have dyslexia");
    expect((await edit(id, { fact: "Explain slowly" })).citations).toEqual([
      { type: "text", text: "Edited by writer" },
    ]);
    expect(await dumpDatabase(stack.context.db)).not.toContain("dyslexia");
  });

  test("a repeat brings back one that was hidden, replaced or contradicted", async () => {
    const hidden = await store("Answer briefly");
    for (const _ of [1, 2, 3])
      await stack.api("writer").post(`/memories/${hidden.id}/votes`, { direction: "downvote" });
    await store("Write tests last", { replaces: (await store("Write tests first")).id });
    await store("Indent with 2 spaces");
    await store("Indent with 4 spaces");
    expect(await recalled()).toEqual(["Indent with 4 spaces", "Write tests last"]);
    for (const fact of ["Answer briefly", "Write tests first", "Indent with 2 spaces"]) {
      expect((await store(fact)).state).toBe("active");
      expect(await recalled()).toContain(fact);
    }
  });

  test("under approval, an agent's repeat of a replaced one waits", async () => {
    const first = await store("Write tests first");
    await store("Ask before committing", { replaces: first.id });
    await requireApproval();
    await store("Write tests first");
    expect(await recalled()).toEqual(["Ask before committing"]);
    await decide("confirm", first.id, undefined, "writer");
    expect(await recalled()).toContain("Write tests first");
  });
});
