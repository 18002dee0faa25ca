import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { randomText } from "./fakes.ts";

const LOOPBACK = "127.0.0.1";

/** Makes a private certificate authority in the folder, and a certificate that it has signed for these names. */
export function issueCertificate(folder, names) {
  const [authority, authorityKey, certificate, key] = ["ca.pem", "ca.key", "cert.pem", "cert.key"].map((name) =>
    join(folder, name),
  );
  const newKey = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2"];
  const make = (...args) => execFileSync("openssl", [...newKey, ...args], { stdio: "pipe" });
  make("-subj", "/CN=Test CA", "-keyout", authorityKey, "-out", authority);
  make(
    ...["-subj", `/CN=${names[0]}`, "-keyout", key, "-out", certificate, "-CA", authority, "-CAkey", authorityKey],
    ...["-addext", "basicConstraints=CA:FALSE", "-addext", `subjectAltName=${names.map((name) => `DNS:${name}`)}`],
  );
  return { authority, cert: readFileSync(certificate), key: readFileSync(key) };
}

async function listening(server, address = LOOPBACK) {
  const sockets = new Set<{ destroy(): void }>();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, address), "listening");
  return {
    port: server.address().port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function forward(incoming, response, port, headers) {
  const { pathname, search } = new URL(incoming.url, "http://localhost");
  const options = { host: LOOPBACK, port, method: incoming.method, path: pathname + search, headers, agent: false };
  const outgoing = request(options, (answer) =>
    pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
  );
  incoming.pipe(outgoing.on("error", () => response.destroy()));
}

/** Terminates TLS in front of the loopback server at `target()`, as nginx would. `paths` has what it was asked for. */
export async function startReverseProxy({ cert, key }, target) {
  const paths = [];
  const server = createTlsServer({ cert, key }, (incoming, response) => {
    paths.push(incoming.url);
    forward(incoming, response, new URL(target()).port, { ...incoming.headers, "x-forwarded-proto": "https" });
  });
  return { ...(await listening(server)), paths };
}

/**
 * A company's outbound proxy, which wants a password and tunnels to port 443 only. It alone resolves the `hosts`,
 * each "name:port", to a port on loopback, and it refuses all others.
 */
export async function startOutboundProxy(hosts) {
  const password = `${randomText(20)}@`;
  const asked = [];
  function refusalOf({ headers }, host) {
    asked.push(host);
    if (headers["proxy-authorization"] !== `Basic ${btoa(`ibid:${password}`)}`) return 407;
    return hosts[host] ? undefined : 403;
  }
  const challenge = { "proxy-authenticate": 'Basic realm="proxy"' };
  const server = createServer((incoming, response) => {
    const host = `${new URL(incoming.url).hostname}:80`;
    const refusal = refusalOf(incoming, host);
    if (refusal) response.writeHead(refusal, challenge).end();
    else forward(incoming, response, hosts[host], incoming.headers);
  }).on("connect", (incoming, socket) => {
    socket.on("error", () => {});
    const refusal = refusalOf(incoming, incoming.url) ?? (incoming.url.endsWith(":443") ? undefined : 403);
    if (refusal) {
      const headers = `Proxy-Authenticate: ${challenge["proxy-authenticate"]}\r\nConnection: close\r\nContent-Length: 0`;
      return socket.end(`HTTP/1.1 ${refusal} Refused\r\n${headers}\r\n\r\n`);
    }
    socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    pipeline(socket, connect(hosts[incoming.url], LOOPBACK), socket, () => {});
  });
  const { port, close } = await listening(server);
  return { url: `http://ibid:${encodeURIComponent(password)}@${LOOPBACK}:${port}`, password, asked, close };
}

/** Offers a loopback port at another loopback address. */
export function startRelay(address, port) {
  return listening(
    createServer((incoming, response) => forward(incoming, response, port, incoming.headers)),
    address,
  );
}

/** A loopback port on which nothing listens. */
export async function freePort() {
  const { port, close } = await listening(createServer());
  close();
  return port;
}
