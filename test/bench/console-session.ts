import { readFileSync } from "node:fs";
import { packagePath } from "../../lib/base/package-path.ts";

/** Signs in through the sandbox as a browser would. Whatever is then refused, or fails, throws. */
export async function signIn(url, login) {
  const cookies = new Map();
  async function send(address, { headers = {}, ...options }: RequestInit = {}) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(new URL(address, url), {
      ...options,
      headers: { ...headers, cookie },
      redirect: "manual",
    });
    for (const line of response.headers.getSetCookie()) cookies.set(...(line.split(/[=;]/, 2) as [string, string]));
    const text = await response.text();
    if (response.status >= 400) throw new Error(`${address} answered ${response.status}: ${text.slice(0, 300)}`);
    return { text, location: response.headers.get("location") };
  }
  const submit = (address, fields) => send(address, { method: "POST", body: new URLSearchParams(fields) });

  const { csrfToken } = JSON.parse((await send("/api/auth/csrf")).text);
  const { location: atGitHub } = await submit("/api/auth/signin/github", { csrfToken });
  await send((await submit(atGitHub, { login })).location);

  const manifest = JSON.parse(readFileSync(packagePath(".next", "server", "server-reference-manifest.json"), "utf8"));
  async function action(page, name, ...args) {
    const id = Object.keys(manifest.node).find((id) => manifest.node[id].exportedName === `${name}Action`);
    const headers = { "next-action": id, origin: url };
    const { text } = await send(page, { method: "POST", headers, body: JSON.stringify(args) });
    const [, answer] = /^1:(\{"value".*)$/m.exec(text) ?? [];
    if (!answer) throw new Error(`${name} failed: ${text.slice(0, 300)}`);
    return JSON.parse(answer).value;
  }

  const { token } = await action("/settings", "createToken", { type: "user" }, { name: "bench", scope: "admin" });
  return {
    action,
    page: async (path) => (await send(path)).text,
    async api(method, path, body?) {
      const headers = { authorization: `Bearer ${token}` };
      const { text } = await send(`/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
      return text && JSON.parse(text);
    },
  };
}
