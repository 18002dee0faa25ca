import { SetupError } from "./errors.ts";

/** A proxy would reach its own loopback. Curl writes an IPv6 address without brackets, and undici with them. */
const LOOPBACK = ["localhost", "127.0.0.1", "::1", "[::1]"];
/** How long a proxy may take to open a tunnel. Undici would wait five minutes, whatever the request's timeout. */
const TUNNEL_TIMEOUT_MS = 10_000;

const variable = (name: string) => process.env[name]?.trim() || process.env[name.toUpperCase()]?.trim() || "";

const withScheme = (value: string) => (!value || value.includes("://") ? value : `http://${value}`);

/** Undici always lets a SOCKS proxy resolve names, and lacks curl's scheme for that. */
const forUndici = (url: string) => url.replace(/^socks5h:/, "socks5:");

let installed: Promise<void> | undefined;

/** The proxy variables in the one spelling that git and undici read alike. Undefined if no proxy is set. */
function proxyVariables(direct: string[] = []) {
  const http_proxy = proxyUrl("http_proxy");
  const https_proxy = proxyUrl("https_proxy") || http_proxy;
  if (!https_proxy) return undefined;
  const listed = variable("no_proxy").match(/[^\s,]+/g) ?? [];
  const hosts = [...LOOPBACK, ...direct, ...listed].map((host) => host.replace(/^\*\./, "."));
  return { http_proxy, https_proxy, no_proxy: hosts.includes("*") ? "*" : [...new Set(hosts)].join(",") };
}

function proxyUrl(name: string): string {
  const url = withScheme(variable(name));
  if (!url || /^(?:https?|socks5h?):$/.test(URL.parse(url)?.protocol ?? "")) return url;
  // The value may hold a password, so it is not repeated.
  throw new SetupError(
    `${name.toUpperCase()} must be a URL such as http://proxy.example.com:3128. Percent-encode a password in it.`,
  );
}

/** Whether a failed look-up, which has a host name, or a failed connection, which has a port, was for the proxy. */
export function isAtProxy({ hostname, port }: Error & { hostname?: string; port?: number }): boolean {
  return [variable("http_proxy"), variable("https_proxy")]
    .flatMap((value) => URL.parse(withScheme(value)) ?? [])
    .some((proxy) => proxy.hostname === hostname || proxy.port === `${port}`);
}

/** False where a request surely needs no proxy, which spares a hook the loading of undici. */
export function mayNeedProxy(url: string): boolean {
  return !LOOPBACK.includes(new URL(url).hostname) && proxyVariables() !== undefined;
}

/** From now on, `fetch`, undici and git follow the proxy variables, except to the `direct` hosts. */
export async function followProxyVariables(direct: string[] = []): Promise<void> {
  const variables = proxyVariables(direct);
  if (!variables) return;
  Object.assign(process.env, variables);
  installed ??= import("undici").then(({ EnvHttpProxyAgent, Pool, setGlobalDispatcher }) =>
    setGlobalDispatcher(
      new EnvHttpProxyAgent({
        httpProxy: forUndici(variables.http_proxy),
        httpsProxy: forUndici(variables.https_proxy),
        noProxy: variables.no_proxy,
        // Proxies usually allow tunnels to port 443 only, so plain HTTP is forwarded, as git does it.
        proxyTunnel: false,
        clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS }),
      }),
    ),
  );
  await installed;
}
