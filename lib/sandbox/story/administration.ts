import type { Chapter } from "./script.ts";

/** A call to Ibid's API, with that person's token. */
export type IbidCall = (login: string, method: string, path: string, body: object) => Promise<void>;

const said = (words: string) => `User input: "${words}"`;

const PREFERENCES = [
  [
    "writer",
    "Explain a change before applying it",
    "replies",
    "explain first, then edit",
    "claude-code",
    "claude-sonnet",
  ],
  ["writer", "Ask before adding a dependency", "approvals", "never add a package without asking me", "codex", "gpt-5"],
  ["writer", "Write commit subjects in the imperative", "commits", "say Add, not Added", "cursor", "auto"],
  [
    "reader",
    "Answer with a short summary first, and the details after it",
    "replies",
    "summary first",
    "copilot",
    "gpt-5",
  ],
  ["repo-admin", "Run the whole test suite before proposing a merge", "workflow", "all tests first", "codex", "gpt-5"],
] as const;

const NOTES = {
  "/memories/MEMORY.md": "# How we work\n\n- Reviews are read on a phone, so keep pull requests small.\n",
  "/memories/repo/checkout.md":
    "# Checkout rewrite\n\n- Done: totals in cents.\n- Next: retries of the payment call.\n",
};

/** What owners and agents do through Ibid's API, so that the settings pages and consoles have something to show. */
export async function administer(call: IbidCall, shop: string): Promise<void> {
  await call("enterprise-owner", "PATCH", "/enterprises/acme-corp/policy", { retentionDays: 120 });
  await call("org-owner", "PATCH", "/orgs/acme/policy", { preferences: "enabled", sensitivePaths: ["secrets/"] });
  await call("org-owner", "PATCH", "/orgs/acme-labs/policy", { retentionDays: 10 });
  await call("repo-admin", "POST", `/repos/${shop}/tokens`, {
    name: "Code review",
    surface: "code-review",
    readOnly: true,
  });
  for (const [login, fact, subject, words, agent, model] of PREFERENCES) {
    await call(login, "POST", "/user/preferences", { fact, subject, citations: said(words), source: { agent, model } });
  }
  for (const [path, text] of Object.entries(NOTES)) {
    await call("writer", "POST", "/user/notes/import", { path, text, repository: shop });
  }
}

export const PREFERENCE_CHAPTER: Chapter = {
  by: "writer",
  title: "Say who looks after the shop",
  write: { "docs/team.md": "# Team\n\nThe checkout team looks after the shop.\n" },
  pull: {
    branch: "team",
    lessons: [{ by: "reader", text: "for me Show diffs rather than whole files" }],
    merge: "squash",
  },
};
