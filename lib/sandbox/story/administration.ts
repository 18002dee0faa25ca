/** A call to Ibid's API, with that person's token. */
export type IbidCall = (login: string, method: string, path: string, body?: object) => Promise<unknown>;

const said = (words: string) => `User input: "${words}"`;

const CLAUDE = { agent: "claude-code", model: "claude-sonnet" };
const CODEX = { agent: "codex", model: "gpt-5" };
const CURSOR = { agent: "cursor", model: "auto" };
const COPILOT = { agent: "copilot", model: "gpt-5" };

const PREFERENCES = [
  ["writer", "Explain a change before applying it", "replies", "explain first, then edit", CLAUDE],
  ["writer", "Ask before adding a dependency", "approvals", "never add a package without asking me", CODEX],
  ["writer", "Write commit subjects in the imperative", "commits", "say Add, not Added", CURSOR],
  ["reader", "Answer with a short summary first, and the details after it", "replies", "summary first", COPILOT],
  ["repo-admin", "Run the whole test suite before proposing a merge", "workflow", "all tests first", CODEX],
] as const;

const NOTES = {
  "/memories/MEMORY.md": "# How we work\n\n- Reviews are read on a phone, so keep pull requests small.\n",
  "/memories/repo/checkout.md":
    "# Checkout rewrite\n\n- Done: totals in cents.\n- Next: retries of the payment call.\n",
};

/** What owners and agents do through Ibid's API, so that the settings pages and consoles have something to show. */
export async function administer(call: IbidCall, shop: string): Promise<void> {
  await call("enterprise-owner", "PATCH", "/enterprises/acme-corp/policy", { retentionDays: 60 });
  await call("org-owner", "PATCH", "/orgs/acme/policy", { preferences: "enabled", sensitivePaths: ["secrets/"] });
  await call("org-owner", "PATCH", "/orgs/acme-labs/policy", { retentionDays: 10 });
  await call("repo-admin", "POST", `/repos/${shop}/tokens`, {
    name: "Code review",
    surface: "code-review",
    readOnly: true,
  });
  for (const [login, fact, subject, words, source] of PREFERENCES) {
    await call(login, "POST", "/user/preferences", { fact, subject, citations: said(words), source });
  }
  for (const [path, text] of Object.entries(NOTES)) {
    await call("writer", "POST", "/user/notes/import", { path, text, repository: shop });
  }
}

/** The writer's agent looks at what a change did to a fact, and finds that it holds. Others stay in the queue. */
export async function recheck(call: IbidCall, shop: string): Promise<void> {
  const due = await call("writer", "GET", `/repos/${shop}/rechecks`);
  const { items, commit } = due as { items: { memory: { id: string; fact: string } }[]; commit: string };
  for (const { memory } of items.filter((item) => item.memory.fact.startsWith("Money is"))) {
    await call("writer", "POST", `/memories/${memory.id}/recheck`, { answer: "holds", ref: commit });
  }
}
