import type { MergeMethod } from "./git/merge.ts";
import { deleteRemoteBranch, pushCommit } from "./git/remote.ts";
import type { FileChanges } from "./git/write-commit.ts";
import { emailOf } from "./model/accounts.ts";
import type { issueCommentJson, pullJson, reviewCommentJson, reviewJson } from "./shapes/pulls.ts";

export type ReviewCommentJson = ReturnType<typeof reviewCommentJson>;
export type IssueCommentJson = ReturnType<typeof issueCommentJson>;
export type ReviewJson = ReturnType<typeof reviewJson>;
type PullJson = ReturnType<typeof pullJson>;

export interface PushOptions {
  /** `main` if absent. */
  branch?: string;
  /** Where a new branch starts (the default branch if absent) or, with `force`, where an existing one restarts. */
  from?: string;
  message?: string;
  files: FileChanges;
  force?: boolean;
}

export interface ReviewCommentOptions {
  body: string;
  path: string;
  /** Absent for a comment on the whole file. */
  line?: number;
  startLine?: number;
  side?: "LEFT" | "RIGHT";
}

export type UserClient = ReturnType<typeof createUserClient>;

const PAGE_SIZE = 100;

export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** A client that acts as one user, only through HTTP and git. `repo` is always "owner/name". */
export function createUserClient({ url, apiUrl, token, login }: Record<"url" | "apiUrl" | "token" | "login", string>) {
  const remote = (repo: string) => ({ url: `${url}/${repo}.git`, token });

  /** Returns any response, including an error status. Every other method throws on one. */
  // biome-ignore lint/suspicious/noExplicitAny: the shape depends on the path, as with `Response.json`
  async function request<Body = any>(method: string, path: string, body?: unknown) {
    const response = await fetch(apiUrl + path, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, body: (isJson && text ? JSON.parse(text) : text || null) as Body };
  }

  async function call<Body>(method: string, path: string, body?: unknown, tolerated?: number): Promise<Body> {
    const answer = await request(method, path, body);
    if (answer.status < 300 || answer.status === tolerated) return answer.body;
    throw new Error(`${method} ${path} as ${login} answered ${answer.status}: ${answer.body?.message ?? answer.body}`);
  }

  async function listAll<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; items.length === (page - 1) * PAGE_SIZE; page++) {
      items.push(...(await call<Item[]>("GET", `${path}?per_page=${PAGE_SIZE}&page=${page}`)));
    }
    return items;
  }

  async function commitAt(repo: string, ref: string): Promise<string | undefined> {
    const noSuchCommit = 422;
    const path = `/repos/${repo}/commits/${encodeURIComponent(ref)}`;
    return (await call<{ sha?: string }>("GET", path, undefined, noSuchCommit)).sha;
  }

  async function parentFor(repo: string, branch: string, { from, force }: PushOptions): Promise<string | undefined> {
    const tip = from && force ? undefined : await commitAt(repo, `refs/heads/${branch}`);
    const parent = tip ?? (await commitAt(repo, from ?? "HEAD"));
    if (from && !parent) throw new Error(`${repo} has no ref ${from} to start ${branch} from.`);
    return parent;
  }

  return {
    login,
    request,

    async createRepository(owner: string, name: string, options: { private?: boolean } = {}): Promise<string> {
      const path = owner === login ? "/user/repos" : `/orgs/${owner}/repos`;
      return (await call<{ full_name: string }>("POST", path, { name, ...options })).full_name;
    },

    async fork(repo: string, options: { organization?: string; name?: string } = {}): Promise<string> {
      return (await call<{ full_name: string }>("POST", `/repos/${repo}/forks`, options)).full_name;
    },

    async push(repo: string, options: PushOptions): Promise<string> {
      const { branch = "main", files, force, message = `Update ${Object.keys(files)[0] ?? branch}` } = options;
      const parent = await parentFor(repo, branch, options);
      const author = { name: login, email: emailOf(login) };
      return pushCommit(remote(repo), { branch, force, parent, author, message, files });
    },

    deleteBranch: (repo: string, branch: string) => deleteRemoteBranch(remote(repo), branch),

    async readFile(repo: string, path: string, ref = "HEAD"): Promise<string> {
      const address = `/repos/${repo}/contents/${encodePath(path)}?${new URLSearchParams({ ref })}`;
      const { content } = await call<{ content?: string }>("GET", address);
      if (content === undefined) throw new Error(`${path} is a folder in ${repo}.`);
      return Buffer.from(content, "base64").toString();
    },

    async openPull(repo: string, { head, base, title = head }: { head: string; base?: string; title?: string }) {
      base ??= (await call<{ default_branch: string }>("GET", `/repos/${repo}`)).default_branch;
      return (await call<PullJson>("POST", `/repos/${repo}/pulls`, { head, base, title })).number;
    },

    async mergePull(repo: string, number: number, method: MergeMethod = "merge"): Promise<string> {
      return (await call<{ sha: string }>("PUT", `/repos/${repo}/pulls/${number}/merge`, { merge_method: method })).sha;
    },

    async closePull(repo: string, number: number): Promise<void> {
      await call("PATCH", `/repos/${repo}/pulls/${number}`, { state: "closed" });
    },

    async reviewComment(repo: string, number: number, { startLine, ...fields }: ReviewCommentOptions) {
      const { head } = await call<PullJson>("GET", `/repos/${repo}/pulls/${number}`);
      return call<ReviewCommentJson>("POST", `/repos/${repo}/pulls/${number}/comments`, {
        ...fields,
        commit_id: head.sha,
        start_line: startLine,
        subject_type: fields.line === undefined ? "file" : "line",
      });
    },

    issueComment: (repo: string, number: number, body: string) =>
      call<IssueCommentJson>("POST", `/repos/${repo}/issues/${number}/comments`, { body }),

    review: (repo: string, number: number, body: string) =>
      call<ReviewJson>("POST", `/repos/${repo}/pulls/${number}/reviews`, { body, event: "COMMENT" }),

    listReviewComments: (repo: string, number: number) =>
      listAll<ReviewCommentJson>(`/repos/${repo}/pulls/${number}/comments`),

    listIssueComments: (repo: string, number: number) =>
      listAll<IssueCommentJson>(`/repos/${repo}/issues/${number}/comments`),
  };
}
