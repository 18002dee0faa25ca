import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { createAdmin } from "./admin.ts";
import { createApi } from "./api/api.ts";
import { createGraphqlRoutes } from "./api/graphql.ts";
import { requireKnownVersion } from "./api/versions.ts";
import { API_PREFIX, createFaults } from "./faults.ts";
import { createGitRoutes } from "./git-routes.ts";
import { APP, usersOf } from "./model/accounts.ts";
import { importRepository } from "./model/import-repository.ts";
import { announceInstallations } from "./model/installations.ts";
import { createRateLimits } from "./model/rate-limits.ts";
import { openStore } from "./model/store.ts";
import { createAppPages } from "./pages/app-pages.ts";
import { createOAuthRoutes } from "./pages/oauth.ts";
import { createPlayground } from "./pages/playground.ts";
import { reportExchanges } from "./traffic.ts";
import { createUserClient } from "./user-client.ts";
import { createWebhooks } from "./webhooks.ts";
import type { World } from "./world.ts";

export type Sandbox = Awaited<ReturnType<typeof startSandbox>>;

const LOOPBACK = "127.0.0.1";
/** Longer than clients keep a connection, so that none is closed just as it is reused. */
const KEEP_ALIVE_MS = 120_000;

/** Starts a stand-in for GitHub on loopback. Port 0 picks a free one. */
export async function startSandbox({ dataDir, port }: { dataDir: string; port: number }) {
  const store = await openStore(dataDir);
  const { state } = store;
  const { secrets } = state;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }).listen(port, LOOPBACK);
  await once(server, "listening");
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const apiUrl = url + API_PREFIX;

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const faults = createFaults(closing.signal);
  const users = () =>
    Object.fromEntries(
      usersOf(state).map(({ id, login, description }) => [
        login,
        { id, login, description, token: state.personalTokens[login] ?? "" },
      ]),
    );
  const world: World = {
    ...store,
    url,
    apiUrl,
    rateLimits: createRateLimits(),
    webhooks: createWebhooks({
      secret: () => secrets.webhookSecret,
      url: () => world.webhookUrl ?? (world.appUrl && `${world.appUrl}/api/github/webhooks`),
      closing: closing.signal,
      onAttempt: store.deliveryHistory.record,
    }),
    as(login) {
      const token = users()[login]?.token;
      if (!token) throw new Error(`The sandbox has no user ${login}. It has ${Object.keys(users()).join(", ")}.`);
      return createUserClient({ url, apiUrl, token, login });
    },
  };

  const routes = new Hono()
    .onError((error, c) => c.text(error.message, 500))
    .use(`${API_PREFIX}/*`, reportExchanges(closing.signal))
    .use(faults.middleware)
    .route("/", createGraphqlRoutes(world))
    .use(`${API_PREFIX}/*`, requireKnownVersion)
    .route(API_PREFIX, createApi(world))
    .route("/login/oauth", createOAuthRoutes(world))
    .route("/", createAppPages(world))
    .route("/", createGitRoutes(world))
    .route("/", createPlayground(world));
  const inFlight = new Set<Promise<Response>>();
  const answer = (request: Request) => {
    const response = Promise.resolve(routes.fetch(request));
    inFlight.add(response);
    return response.finally(() => inFlight.delete(response));
  };
  // The demo shares its process with Next, which needs the real Request and Response.
  server.on("request", getRequestListener(answer, { overrideGlobalObjects: false }));

  return {
    /** Serves the pages, OAuth at `/login/oauth/*` and git at `/owner/name.git`. */
    url,
    apiUrl,
    dataDir,
    app: { id: APP.id, slug: APP.slug, ...secrets },
    /** By their present logins. */
    get users() {
      return users();
    },
    admin: createAdmin(world),
    faults,
    webhooks: world.webhooks,
    as: world.as,
    /** Sets the App's URL: for webhooks, for OAuth's redirect and for links. */
    connect({ appUrl }: { appUrl: string }) {
      world.appUrl = appUrl.replace(/\/+$/, "");
    },
    announceInstallations: () => announceInstallations(world),
    importRepository: (path: string) => importRepository(world, path),
    async close() {
      closing.abort();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      // Nothing may write to the data folder once this resolves.
      await Promise.allSettled([closed, ...inFlight]);
    },
  };
}
