import { LRUCache } from "lru-cache";
import { type Probot, ProbotOctokit } from "probot";
import { createAsyncCache } from "../base/async-cache.ts";
import { systemClock } from "../base/clock.ts";
import { IbidError } from "../base/errors.ts";

const TIMEOUT_MS = 10_000;
/** An installation token lasts an hour, and a long fetch must fit in what is left. */
const TOKEN_REUSE_MS = 30 * 60_000;

/** Octokit's own retries would post a comment twice and keep callers waiting; jobs are retried instead. */
export const Octokit = ProbotOctokit.defaults((options: object) => ({
  ...options,
  retry: { enabled: false },
  throttle: { enabled: false },
}));

/** Parts of Octokit fall back to api.github.com, which must never be sent another host's credentials. */
export function fetchFrom(apiUrl: string): typeof fetch {
  return async (input, init) => {
    if (new URL(`${input}`).origin !== new URL(apiUrl).origin) throw new Error("The request is not for GITHUB_API_URL");
    return fetch(input, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  };
}

/** The App itself, one of its installations, or a signed-in person. */
export type Caller = "app" | { installationId: bigint } | { userToken: string };

type Parameters = Record<string, string | number | bigint | object>;

export interface Client {
  /** Null for 404. */
  get<Data>(caller: Caller, path: string, parameters?: Parameters): Promise<Data | null>;
  /** Every page of a list; empty for 404. */
  list<Item>(caller: Caller, path: string, parameters?: Parameters): Promise<Item[]>;
  /** One page of a list that is paged by cursor; empty for 404. */
  page<Item>(caller: Caller, path: string, cursor?: string | null): Promise<{ items: Item[]; next: string | null }>;
  /** Null for 404. */
  send<Data>(caller: Caller, route: string, parameters: Parameters): Promise<Data | null>;
  /** Null if GitHub will not tell this caller, or does not know the field. */
  query<Data>(caller: Caller, query: string, variables: Record<string, string | null>): Promise<Data | null>;
  /** A token that reaches one repository only, whichever repository its name has come to mean. */
  repositoryToken(installationId: bigint, repositoryId: bigint): Promise<string>;
}

export function createClient(probot: Probot, apiUrl: string): Client {
  const answers = new LRUCache<string, { etag: string; data: unknown }>({ max: 5000 });
  const tokens = createAsyncCache({ max: 5000, expiry: { clock: systemClock, afterMs: TOKEN_REUSE_MS } });

  async function call<Data>(caller: Caller, request: (octokit: ProbotOctokit) => Promise<Data>): Promise<Data | null> {
    const asUser = caller !== "app" && "userToken" in caller;
    try {
      return await request(
        asUser
          ? new Octokit({
              baseUrl: apiUrl,
              auth: { token: caller.userToken },
              log: probot.log,
              request: { fetch: fetchFrom(apiUrl) },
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
    async page(caller, path, cursor) {
      const query = { per_page: 100, ...(cursor && { cursor }) };
      const response = await call(caller, (octokit) => octokit.request(`GET ${path}`, query));
      const next = response?.headers.link?.match(/<([^<>]+)>;\s*rel="next"/)?.[1];
      return { items: response?.data ?? [], next: next ? new URL(next).searchParams.get("cursor") : null };
    },
    send: (caller, route, parameters) =>
      call(caller, async (octokit) => (await octokit.request(route, plain(parameters))).data),
    query: <Data>(caller: Caller, query: string, variables: Record<string, string | null>) =>
      call(caller, (octokit) =>
        octokit.graphql<Data>(query, variables).catch((error) => {
          if (isRefusedQuery(error)) return null;
          throw error;
        }),
      ),
    repositoryToken: (installationId, repositoryId) =>
      tokens(`${installationId} ${repositoryId}`, async () => {
        const scope = { installation_id: Number(installationId), repository_ids: [Number(repositoryId)] };
        const grant = await call("app", (octokit) => octokit.rest.apps.createInstallationAccessToken(scope));
        if (!grant) throw unavailable({ response: { status: 404, headers: {} } });
        return grant.data.token;
      }),
  };
}

function plain(parameters: Parameters): Record<string, unknown> {
  const entries = Object.entries(parameters);
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === "bigint" ? `${value}` : value]));
}

/** GraphQL answers 200 to a rate limit and to its own faults too, and those must not pass for an answer. */
function isRefusedQuery(error: { errors?: { type?: string; extensions?: { code?: string } }[] }): boolean {
  const refusals = ["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND", "undefinedField"];
  return error.errors?.every(({ type, extensions }) => refusals.includes(type ?? extensions?.code ?? "")) ?? false;
}

function statusOf(error: unknown): unknown {
  return (error as { status?: unknown } | undefined)?.status;
}

type Refusal = { status?: number; headers?: Record<string, string> };

function unavailable(cause: unknown): IbidError {
  const response = (cause as { response?: Refusal }).response;
  const what = response?.status ? `GitHub answered ${response.status}` : "GitHub did not answer";
  const fix = response?.status === 401 ? "The operator should check APP_ID and PRIVATE_KEY." : "Try again shortly.";
  return new IbidError("github_unavailable", `${what}. ${fix}`, { cause, retryAfterSeconds: waitAskedBy(cause) });
}

/** How long a rate limit asks to wait, in seconds. */
function waitAskedBy(error: unknown): number | undefined {
  const { message = "", response } = error as { message?: string; response?: Refusal };
  const { "retry-after": after, "x-ratelimit-remaining": left, "x-ratelimit-reset": reset } = response?.headers ?? {};
  if (Number(after) > 0) return Number(after);
  if (left === "0" && Number(reset) > 0) return secondsUntil(Number(reset));
  return response?.status === 429 || /rate limit/i.test(message) ? 60 : undefined;
}

/** GitHub gives the end of a limit in seconds since 1970. */
export function secondsUntil(reset: number): number {
  return Math.max(1, Math.ceil(reset - Date.now() / 1000));
}
