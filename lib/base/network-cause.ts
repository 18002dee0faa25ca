import { errorCodeOf } from "./errors.ts";
import { isAtProxy } from "./proxy.ts";

const untrusted = /^(?:UNABLE_TO_(?:VERIFY_LEAF|GET_ISSUER)|SELF_SIGNED_CERT|DEPTH_ZERO_SELF_SIGNED|CERT_UNTRUSTED)/;
const ofConnection = /^(?:E(?:CONN|HOST|NET|AI_|NOTFOUND|TIMEDOUT|PIPE|PROTO)|UND_ERR_|CERT_|ERR_(?:TLS|SSL)_)/;
const proxyStatus = /^Proxy (?:response|Authentication Required) \((\d{3})\)/;

/** No trusted certificate authority has signed the peer's certificate. */
export function isUntrustedCertificate(error: unknown): boolean {
  return untrusted.test(`${errorCodeOf(error)}`);
}

/** Why a connection failed, from an error or its causes. It is safe to show, since it quotes no message or URL. */
export function networkCause(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const deeper = networkCause(error instanceof AggregateError ? error.errors[0] : error.cause);
  if (deeper) return deeper;
  const status = proxyStatus.exec(error.message)?.[1];
  if (status) return `the proxy answered ${status}${status === "407" ? ": check its user name and password" : ""}`;
  const code = `${errorCodeOf(error)}`;
  if (isUntrustedCertificate(error))
    return `${code}: the certificate is not trusted; set NODE_EXTRA_CA_CERTS to its authority's PEM file`;
  if (!ofConnection.test(code)) return undefined;
  return isAtProxy(error) ? `${code} at the proxy` : code;
}
