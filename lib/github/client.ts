import { setTimeout as delay } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { pino } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { GITHUB_API_VERSION } from "../base/app-access.ts";
import { createAsyncCache } from "../base/async-cache.ts";
import type { AppCredentials } from "../base/config.ts";
import { IbidError, isIbidError } from "../base/errors.ts";
import { createEtagCache } from "./etag-cache.ts";
import { isRefusedQuery, isTransient, refusalOf, retryAfterOf, routeOf, statusOf, unavailable } from "./failures.ts";
import { createThrottle, type RequestKind, type ThrottleOptions } from "./throttle.ts";

const TIMEOUT_MS = 10_000;
const READ_RETRY_DELAYS_MS = [100, 300];

/** The largest page that GitHub gives. */
export const PAGE_SIZE = 100;
const PARALLEL_PAGES = 8;

/** Probot and Octokit log whole payloads. Their errors reach the caller, and are logged there. */
const log = pino({ level: "silent" });

/** Parts of Octokit fall back to api.github.com, which must never be sent another host's credentials. */
export function fetchFrom(apiUrl: string): typeof fetch {
  return async (input, init) => {
    if (new URL(`${input}`).origin !== new URL(apiUrl).origin) throw new Error("The request is not for GITHUB_API_URL");
    const headers = new Headers(init?.headers);
    headers.set("x-github-api-version", GITHUB_API_VERSION);
    return fetch(input, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  };
}

/** Probot dispatches webhooks, signs the App's JWTs and caches installation tokens. */
export function createProbot(apiUrl: string, app: AppCredentials): Promise<Probot> {
  return new Probot({
    appId: app.id,
    privateKey: app.privateKey,
    secret: app.webhookSecret,
    baseUrl: apiUrl,
    // Its retries would repeat a write, and its throttle would keep callers waiting for an hour.
    Octokit: ProbotOctokit.defaults((options: object) => ({
      ...options,
      retry: { enabled: false },
      throttle: { enabled: false },
    })),
    request: { fetch: fetchFrom(apiUrl) },
    log,
  }).ready();
}

export function createOctokit(apiUrl: string, credentials: { auth?: string; authStrategy?: unknown } = {}): Octokit {
  return new Octokit({ baseUrl: apiUrl, request: { fetch: fetchFrom(apiUrl) }, log, ...credentials });
}

/** Authenticates as the installation, or without one as the App itself. */
export async function createAppOctokit(apiUrl: string, probot: Probot, installationId?: number): Promise<Octokit> {
  const { auth } = await probot.auth(installationId);
  return createOctokit(apiUrl, { authStrategy: () => auth });
}

/** The App itself, one of its installations, or a signed-in person. */
type Caller = "app" | { installationId: bigint } | { userToken: string };

type Page = { page: number; per_page: number };

type Request<Result> = (octokit: Octokit) => Promise<Result>;

/** GitHub has refused an installation's request: for good, or until its rate limit ends. */
export interface Refusal {
  installationId: bigint;
  route: string | undefined;
  message: string;
  retryAfterSeconds: number | undefined;
}

export interface ClientOptions extends ThrottleOptions {
  onRefusal?(refusal: Refusal): void;
}

export type Client = ReturnType<typeof createClient>;

/** Sends requests through the throttle, and retries reads. A 404 gives null, or an empty list. */
export function createClient(probot: Probot, apiUrl: string, options: ClientOptions) {
  const throttle = createThrottle(options);
  const octokits = createAsyncCache({ max: 500 });
  const addEtagCache = createEtagCache();

  const octokitOf = (caller: Caller) =>
    octokits(keyOf(caller), async () => {
      const octokit = isPerson(caller)
        ? createOctokit(apiUrl, { auth: caller.userToken })
        : await createAppOctokit(apiUrl, probot, caller === "app" ? undefined : Number(caller.installationId));
      addEtagCache(octokit, keyOf(caller));
      return octokit;
    });

  async function send<Result>(caller: Caller, kind: RequestKind, request: Request<Result>): Promise<Result | null> {
    // A write whose response was lost may have taken effect, so only its job, which checks first, retries it.
    const delays = kind === "read" || kind === "query" ? [...READ_RETRY_DELAYS_MS] : [];
    for (;;) {
      try {
        return await throttle.run(keyOf(caller), kind, () => octokitOf(caller).then(request));
      } catch (error) {
        if (isIbidError(error)) throw error;
        if (statusOf(error) === 404) return null;
        if (isPerson(caller) && statusOf(error) === 401) throw new IbidError("unauthenticated", "Sign in again.");
        if (caller !== "app" && !isPerson(caller)) reportRefusal(caller.installationId, error);
        if (delays.length === 0 || !isTransient(error)) throw unavailable(error);
        await delay(delays.shift());
      }
    }
  }

  function reportRefusal(installationId: bigint, error: unknown): void {
    const retryAfterSeconds = retryAfterOf(error);
    const message = retryAfterSeconds ? "The rate limit is reached." : refusalOf(error);
    if (message) options.onRefusal?.({ installationId, route: routeOf(error), message, retryAfterSeconds });
  }

  async function read<Data>(caller: Caller, request: Request<{ data: Data }>): Promise<Data | null> {
    const response = await send(caller, "read", request);
    return response ? response.data : null;
  }

  return {
    read,

    async write<Data>(caller: Caller, request: Request<{ data: Data }>): Promise<Data | null> {
      // The App's own POSTs create no content, so the limits on writes do not apply to them.
      const response = await send(caller, caller === "app" ? "other" : "write", request);
      return response ? response.data : null;
    },

    /** Every page. `select` maps the items of each as it arrives, so that whole pages are not kept. Null skips one. */
    async list<Item, Selected>(
      caller: Caller,
      paginate: (octokit: Octokit) => AsyncIterable<{ data: Item[] }>,
      select: (item: Item) => Selected | null,
    ): Promise<Selected[]> {
      const selected: Selected[] = [];
      const pages = paginate(await octokitOf(caller))[Symbol.asyncIterator]();
      for (;;) {
        // Each page is throttled and retried by itself.
        const page = await send(caller, "read", () => pages.next());
        if (!page) return [];
        if (page.done) return selected;
        selected.push(...page.value.data.map(select).filter((item) => item !== null));
      }
    },

    /**
     * Every page of a list whose pages are cached. The list ends at a page that is not full, because a 304 says nothing
     * of the pages after it. Later pages go several at once, since a request waits for the whole list.
     */
    async listCached<Item>(caller: Caller, request: (octokit: Octokit, page: Page) => Promise<{ data: Item[] }>) {
      const pages: Item[][] = [];
      while (pages.every((items) => items.length === PAGE_SIZE)) {
        const length = Math.min(Math.max(1, pages.length), PARALLEL_PAGES);
        const wanted = Array.from({ length }, (_, index) => ({ page: pages.length + index + 1, per_page: PAGE_SIZE }));
        const answers = await Promise.all(wanted.map((page) => read(caller, (octokit) => request(octokit, page))));
        pages.push(...answers.map((items) => items ?? []));
      }
      return pages.flat();
    },

    /** One page, and the query string of the next. */
    async page<Item>(caller: Caller, request: Request<{ data: Item[]; headers: { link?: string } }>) {
      const response = await send(caller, "read", request);
      const next = response?.headers.link?.match(/<([^<>]+)>;\s*rel="next"/)?.[1];
      return { items: response?.data ?? [], next: next ? new URL(next).searchParams : null };
    },

    /** GraphQL. Null if this caller may not see the field, or GitHub does not have it. */
    query: <Data>(caller: Caller, query: string, variables: Record<string, string | null>) =>
      send(caller, "query", ({ graphql }) =>
        graphql<Data>(query, variables).catch((error) => {
          if (isRefusedQuery(error)) return null;
          throw error;
        }),
      ),

    /** 0 if the installation may write now. */
    secondsUntilWrite: (installationId: bigint) => throttle.secondsToWait(keyOf({ installationId }), "write"),
  };
}

function isPerson(caller: Caller): caller is { userToken: string } {
  return caller !== "app" && "userToken" in caller;
}

function keyOf(caller: Caller): string {
  if (caller === "app") return caller;
  return isPerson(caller) ? `person ${caller.userToken}` : `installation ${caller.installationId}`;
}
