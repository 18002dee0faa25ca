import { LRUCache } from "lru-cache";
import { type Probot, ProbotOctokit } from "probot";
import { IbidError } from "../base/errors.ts";

const TIMEOUT_MS = 10_000;

/** Octokit's own retries would post a comment twice and keep callers waiting; jobs are retried instead. */
export const Octokit = ProbotOctokit.defaults({ retry: { enabled: false }, throttle: { enabled: false } });

export const fetchWithTimeout: typeof fetch = (input, init) =>
  fetch(input, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });

/** The App itself, one of its installations, or a signed-in person. */
export type Caller = "app" | { installationId: bigint } | { userToken: string };

type Parameters = Record<string, string | number | bigint>;

export interface Client {
  /** Null for 404. */
  get<Data>(caller: Caller, path: string, parameters?: Parameters): Promise<Data | null>;
  /** Every page of a list; empty for 404. */
  list<Item>(caller: Caller, path: string, parameters?: Parameters): Promise<Item[]>;
  /** Null for 404. */
  send<Data>(caller: Caller, route: string, parameters: Parameters): Promise<Data | null>;
  /** A token that reaches one repository only, whichever repository its name has come to mean. */
  repositoryToken(installationId: bigint, repositoryId: bigint): Promise<string>;
}

export function createClient(probot: Probot, apiUrl: string): Client {
  const answers = new LRUCache<string, { etag: string; data: unknown }>({ max: 5000 });

  async function call<Data>(caller: Caller, request: (octokit: ProbotOctokit) => Promise<Data>): Promise<Data | null> {
    const asUser = caller !== "app" && "userToken" in caller;
    try {
      return await request(
        asUser
          ? new Octokit({
              baseUrl: apiUrl,
              auth: { token: caller.userToken },
              log: probot.log,
              request: { fetch: fetchWithTimeout },
            })
          : await probot.auth(caller === "app" ? undefined : Number(caller.installationId)),
      );
    } catch (error) {
      if (statusOf(error) === 404) return null;
      if (asUser && statusOf(error) === 401) throw new IbidError("unauthenticated", "Sign in again.");
      throw unavailable(error);
    }
  }

  return {
    get: <Data>(caller: Caller, path: string, parameters: Parameters = {}) =>
      call(caller, async (octokit) => {
        // An answer that is confirmed by its ETag does not count against the rate limit.
        const key = [path, ...Object.values(parameters), ...Object.values(caller)].join(" ");
        const known = answers.get(key);
        try {
          const headers = known ? { "if-none-match": known.etag } : {};
          const response = await octokit.request(`GET ${path}`, { ...plain(parameters), headers });
          const data = response.data || {};
          if (response.headers.etag) answers.set(key, { etag: response.headers.etag, data });
          return data as Data;
        } catch (error) {
          if (known && statusOf(error) === 304) return known.data as Data;
          throw error;
        }
      }),
    list: async <Item>(caller: Caller, path: string, parameters: Parameters = {}) =>
      (await call(caller, (octokit) =>
        octokit.paginate<Item>(`GET ${path}`, { ...plain(parameters), per_page: 100 }),
      )) ?? [],
    send: (caller, route, parameters) =>
      call(caller, async (octokit) => (await octokit.request(route, plain(parameters))).data),
    async repositoryToken(installationId, repositoryId) {
      const scope = { installationId: Number(installationId), repositoryIds: [Number(repositoryId)] };
      const grant = await call("app", (octokit) => octokit.auth({ type: "installation", ...scope }));
      if (!grant) throw unavailable({ status: 404 });
      return (grant as { token: string }).token;
    },
  };
}

function plain(parameters: Parameters): Record<string, string | number> {
  const entries = Object.entries(parameters);
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === "bigint" ? `${value}` : value]));
}

function statusOf(error: unknown): unknown {
  return (error as { status?: unknown } | undefined)?.status;
}

function unavailable(cause: unknown): IbidError {
  const response = (cause as { response?: { status: number; headers: Record<string, string> } }).response;
  const what = response ? `GitHub answered ${response.status}` : "GitHub did not answer";
  const fix = response?.status === 401 ? "The operator should check APP_ID and PRIVATE_KEY." : "Try again shortly.";
  const retryAfterSeconds = Number(response?.headers["retry-after"]) || undefined;
  return new IbidError("github_unavailable", `${what}. ${fix}`, { cause, retryAfterSeconds });
}
