import { setTimeout as delay } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Probot, ProbotOctokit } from "probot";
import { createAsyncCache } from "../base/async-cache.ts";
import { systemClock } from "../base/clock.ts";
import { IbidError, isIbidError } from "../base/errors.ts";
import { isRefusedQuery, mayPassAtOnce, statusOf, unavailable } from "./failures.ts";
import { createThrottle, type Pace, type RequestKind } from "./throttle.ts";

const TIMEOUT_MS = 10_000;
const READ_RETRY_PAUSES_MS = [100, 300];
/** An installation token lasts an hour, and a long fetch must fit in what is left. */
const TOKEN_REUSE_MS = 30 * 60_000;

/** Octokit's own retries would post a comment twice, and its throttle would keep callers waiting for an hour. */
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
  /** Every page of a list; empty for 404. `keep` cuts each item down as it comes. */
  list<Item, Kept = Item>(
    caller: Caller,
    path: string,
    parameters?: Parameters,
    keep?: (item: Item) => Kept,
  ): Promise<Kept[]>;
  /** One page of a list, and the query of the next; empty for 404. */
  page<Item>(
    caller: Caller,
    path: string,
    parameters: Parameters,
  ): Promise<{ items: Item[]; next: URLSearchParams | null }>;
  /** Null for 404. */
  send<Data>(caller: Caller, route: string, parameters: Parameters): Promise<Data | null>;
  /** Null if GitHub will not tell this caller, or does not know the field. */
  query<Data>(caller: Caller, query: string, variables: Record<string, string | null>): Promise<Data | null>;
  /** 0 if the installation may write now. */
  secondsUntilWrite(installationId: bigint): number;
  /** A token that reaches one repository only, whichever repository its name has come to mean. */
  repositoryToken(installationId: bigint, repositoryId: bigint): Promise<string>;
}

export function createClient(probot: Probot, apiUrl: string, pace: Pace): Client {
  const answers = new LRUCache<string, { etag: string; data: unknown }>({ max: 5000 });
  const tokens = createAsyncCache({ max: 5000, expiry: { clock: systemClock, afterMs: TOKEN_REUSE_MS } });
  const throttle = createThrottle(pace);

  async function octokitOf(caller: Caller): Promise<ProbotOctokit> {
    if (!isPerson(caller)) return probot.auth(caller === "app" ? undefined : Number(caller.installationId));
    const request = { fetch: fetchFrom(apiUrl) };
    return new Octokit({ baseUrl: apiUrl, auth: { token: caller.userToken }, log: probot.log, request });
  }

  async function call<Data>(
    caller: Caller,
    kind: RequestKind,
    request: (octokit: ProbotOctokit) => Promise<Data>,
  ): Promise<Data | null> {
    // A write whose answer was lost may have been done, so only its job, which looks first, tries it again.
    const pauses = kind === "read" || kind === "query" ? [...READ_RETRY_PAUSES_MS] : [];
    for (;;) {
      try {
        return await throttle.run(nameOf(caller), kind, async () => request(await octokitOf(caller)));
      } catch (error) {
        if (isIbidError(error)) throw error;
        if (statusOf(error) === 404) return null;
        if (isPerson(caller) && statusOf(error) === 401) throw new IbidError("unauthenticated", "Sign in again.");
        if (pauses.length === 0 || !mayPassAtOnce(error)) throw unavailable(error);
        await delay(pauses.shift());
      }
    }
  }

  return {
    get: <Data>(caller: Caller, path: string, parameters: Parameters = {}) =>
      call(caller, "read", async (octokit) => {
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
    async list<Item, Kept>(caller: Caller, path: string, parameters: Parameters = {}, keep?: (item: Item) => Kept) {
      const kept: Kept[] = [];
      const query = { ...plain(parameters), per_page: 100 };
      let pages: AsyncIterator<{ data: unknown }> | undefined;
      for (;;) {
        // Each page takes its own turn, and a failed one is asked for again without those before it.
        const page = await call(caller, "read", (octokit) => {
          pages ??= octokit.paginate.iterator(`GET ${path}`, query)[Symbol.asyncIterator]();
          return pages.next();
        });
        if (!page) return [];
        if (page.done) return kept;
        kept.push(...(keep ? (page.value.data as Item[]).map(keep) : (page.value.data as Kept[])));
      }
    },
    async page(caller, path, parameters) {
      const query = { per_page: 100, ...plain(parameters) };
      const response = await call(caller, "read", (octokit) => octokit.request(`GET ${path}`, query));
      const next = response?.headers.link?.match(/<([^<>]+)>;\s*rel="next"/)?.[1];
      return { items: response?.data ?? [], next: next ? new URL(next).searchParams : null };
    },
    send(caller, route, parameters) {
      // What the App itself posts is no content.
      const kind = route.startsWith("GET ") ? "read" : caller === "app" ? "other" : "write";
      return call(caller, kind, async (octokit) => (await octokit.request(route, plain(parameters))).data);
    },
    query: <Data>(caller: Caller, query: string, variables: Record<string, string | null>) =>
      call(caller, "query", (octokit) =>
        octokit.graphql<Data>(query, variables).catch((error) => {
          if (isRefusedQuery(error)) return null;
          throw error;
        }),
      ),
    secondsUntilWrite: (installationId) => throttle.secondsToWait(nameOf({ installationId }), "write"),
    repositoryToken: (installationId, repositoryId) =>
      tokens(`${installationId} ${repositoryId}`, async () => {
        const scope = { installation_id: Number(installationId), repository_ids: [Number(repositoryId)] };
        const grant = await call("app", "other", (octokit) => octokit.rest.apps.createInstallationAccessToken(scope));
        if (!grant) throw unavailable({ response: { status: 404, headers: {} } });
        return grant.data.token;
      }),
  };
}

function isPerson(caller: Caller): caller is { userToken: string } {
  return caller !== "app" && "userToken" in caller;
}

function nameOf(caller: Caller): string {
  if (caller === "app") return caller;
  return isPerson(caller) ? `person ${caller.userToken}` : `installation ${caller.installationId}`;
}

function plain(parameters: Parameters): Record<string, unknown> {
  const entries = Object.entries(parameters);
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === "bigint" ? `${value}` : value]));
}
