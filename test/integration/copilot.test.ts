import { expect, test } from "vitest";
import { fakeGitHubToken } from "../support/fakes.ts";
import { HTTP_FILE, useStack } from "../support/stack.ts";

const stack = useStack();

async function copilot(login) {
  const { token } = login ? (await stack.api(login).post("/user/tokens", { name: "Copilot" })).body : {};
  return async (path, body?) => {
    const response = await fetch(`${stack.url}/agents/swe/internal/memory/v0/${path}`, {
      method: body ? "PUT" : "GET",
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };
}

const entry = {
  subject: "timeouts",
  fact: "The API timeout is 5 seconds",
  citations: ["src/http.ts:3", 'User input: "five, never more"'],
  reason: "Callers rely on it",
  source: { agent: "vscode" },
};

test("what Copilot's client stores comes back in its own format, to whoever may recall", async () => {
  const [repo, writer, reader] = [await stack.repository(), await copilot("writer"), await copilot("reader")];
  const { status, body } = await writer(repo, { ...entry, category: "general" });
  expect([status, (await writer(repo, entry)).status]).toEqual([201, 200]);
  const bare = await stack.store(repo, { fact: "Orders are fetched by id", citations: "src/http.ts:5" });
  await stack.api("repo-admin").post(`/memories/${body.id}/votes`, { direction: "upvote" });

  expect((await reader(`${repo}/recent?limit=10`)).body).toEqual([
    { id: body.id, ...entry },
    { id: bare.id, subject: "http", fact: bare.fact, citations: ["src/http.ts:5"], reason: "No reason was given." },
  ]);
  expect((await reader(`${repo}/recent?limit=1`)).body).toHaveLength(1);
  expect((await reader(repo, entry)).status).toBe(403);
});

test("recent withholds what recall withholds: uncited, stale, and all while facts are off", async () => {
  const [repo, writer] = [await stack.repository(), await copilot("writer")];
  const uncited = { ...entry, fact: "Orders are never deleted", citations: [] };
  expect((await writer(repo, uncited)).body.state).toBe("suggested");
  expect((await writer(repo, { ...uncited, citations: [" "] })).body.state).toBe("suggested");
  expect((await stack.list(repo, "state=suggested")).map(({ fact }) => fact)).toEqual([uncited.fact]);
  await writer(repo, { ...entry, citations: ["src/http.ts:3"] });
  expect((await writer(repo, { ...entry, citations: [] })).body.state).toBe("active");
  expect((await writer(`${repo}/enabled`)).body).toEqual({ enabled: true });
  expect((await writer(`${repo}/recent`)).body.map(({ fact }) => fact)).toEqual([entry.fact]);

  await stack.policy(repo, { facts: false });
  expect([(await writer(`${repo}/enabled`)).body, (await writer(`${repo}/recent`)).body]).toEqual([
    { enabled: false },
    [],
  ]);
  await stack.policy(repo, { facts: true });
  await stack.push(repo, { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") });
  expect((await writer(`${repo}/recent`)).body).toEqual([]);
});

test("the token, the permission check and the guard hold here too", async () => {
  const repo = await stack.repository();
  expect((await (await copilot(null))(`${repo}/recent`)).status).toBe(401);
  const stranger = await copilot("solo");
  for (const request of [[`${repo}/enabled`], [`${repo}/recent`], [repo, entry]]) {
    expect((await stranger(...request)).status).toBe(404);
  }
  const leak = { ...entry, reason: fakeGitHubToken(), citations: [] };
  expect((await (await copilot("writer"))(repo, leak)).body.code).toBe("secret_detected");
});
