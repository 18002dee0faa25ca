import { createHmac, randomUUID } from "node:crypto";

/** Calls /api/v1 with a token. A string or a buffer is sent as it is, anything else as JSON. */
export function apiClient(url, token) {
  const call = (method) => async (path, body?) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isLines = response.headers.get("content-type")?.includes("ndjson");
    const parsed = isLines
      ? text
          .split("\n")
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : text
        ? JSON.parse(text)
        : undefined;
    return { status: response.status, headers: response.headers, body: parsed };
  };
  return { get: call("GET"), post: call("POST"), put: call("PUT"), patch: call("PATCH"), delete: call("DELETE") };
}

export async function postWebhook(url, secret, { event, body, id = randomUUID() }) {
  const signature = secret && `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const headers = {
    "x-github-event": event,
    "x-github-delivery": id,
    ...(signature && { "x-hub-signature-256": signature }),
  };
  const response = await fetch(`${url}/api/github/webhooks`, { method: "POST", headers, body });
  await response.arrayBuffer();
  return response.status;
}
