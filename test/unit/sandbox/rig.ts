import { createHmac, sign } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { git } from "../../../lib/sandbox/git/run-git.ts";
import { type Sandbox, startSandbox } from "../../../lib/sandbox/start-sandbox.ts";
import { createUserClient, type UserClient } from "../../../lib/sandbox/user-client.ts";

export type Rig = Awaited<ReturnType<typeof startRig>>;

export function appJwt(sandbox: Sandbox, secondsLeft = 540, privateKey = sandbox.app.privateKey): string {
  const claims = { iss: sandbox.app.id, exp: Math.floor(Date.now() / 1000) + secondsLeft };
  const unsigned = [{ alg: "RS256" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${unsigned}.${sign("RSA-SHA256", Buffer.from(unsigned), privateKey).toString("base64url")}`;
}

export function withToken({ url, apiUrl }: Sandbox, token: string): UserClient {
  return createUserClient({ url, apiUrl, token, login: "token" });
}

export async function statusOf(client: UserClient, request: string, body?: unknown): Promise<number> {
  const [method = "", path = ""] = request.split(" ");
  return (await client.request(method, path, body)).status;
}

export function namesOf(webhooks: { name: string }[]): string[] {
  return webhooks.map(({ name }) => name);
}

/** A sandbox connected to a tiny App that keeps well-signed webhooks, and answers commands before it acknowledges them. */
export async function startRig() {
  const folder = await mkdtemp(join(tmpdir(), "ibid-sandbox-test-"));
  const sandbox = await startSandbox({ dataDir: join(folder, "data"), port: 0 });
  const app = withToken(sandbox, appJwt(sandbox));
  const received: { name: string; payload: ReturnType<typeof JSON.parse> }[] = [];
  let repositories = 0;

  async function installationToken(account: string, body?: object): Promise<string> {
    const { body: installations } = await app.request<{ id: number; account: { login: string } }[]>(
      "GET",
      "/app/installations",
    );
    const id = installations.find((installation) => installation.account.login === account)?.id;
    return (await app.request("POST", `/app/installations/${id}/access_tokens`, body)).body.token;
  }

  const receiver = createServer(async (request, response) => {
    const body = await text(request);
    const signature = `sha256=${createHmac("sha256", sandbox.app.webhookSecret).update(body).digest("hex")}`;
    if (request.headers["x-hub-signature-256"] !== signature) return response.writeHead(401).end();
    const payload = JSON.parse(body);
    const { action, comment, repository, pull_request, issue } = payload;
    received.push({ name: [request.headers["x-github-event"], action].filter(Boolean).join("."), payload });
    if (action === "created" && comment?.body.startsWith("/ibid")) {
      const path = issue
        ? `issues/${issue.number}/comments`
        : `pulls/${pull_request.number}/comments/${comment.id}/replies`;
      const bot = withToken(sandbox, await installationToken(repository.owner.login));
      await bot.request("POST", `/repos/${repository.full_name}/${path}`, {
        body: `[Remembered](${appUrl}/fact). <!-- mark -->`,
      });
    }
    response.writeHead(202).end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const appUrl = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  sandbox.connect({ appUrl });
  const owner = sandbox.as("org-owner");
  const writer = sandbox.as("writer");

  /** A repository of acme whose main branch has a.txt. */
  async function newRepository(): Promise<string> {
    const repo = await owner.createRepository("acme", `repo-${++repositories}`);
    await writer.push(repo, { files: { "a.txt": "one\ntwo\nthree\n" } });
    return repo;
  }

  return {
    folder,
    sandbox,
    appUrl,
    app,
    owner,
    writer,
    reader: sandbox.as("reader"),
    installationToken,
    newRepository,

    /** A new repository with pull request 1, which changes the second line of a.txt. */
    async newPull() {
      const repo = await newRepository();
      const head = await writer.push(repo, { branch: "topic/one", files: { "a.txt": "one\n2\nthree\n" } });
      await writer.openPull(repo, { head: "topic/one" });
      return { repo, head };
    },

    /** The person with a token from OAuth, as the App holds after a sign-in. */
    async signIn(login: string): Promise<UserClient> {
      const { clientId: client_id, clientSecret: client_secret } = sandbox.app;
      const post = (path: string, fields: Record<string, string>) =>
        fetch(`${sandbox.url}/login/oauth/${path}`, {
          method: "POST",
          body: new URLSearchParams(fields),
          redirect: "manual",
        });
      const { headers } = await post(`authorize?client_id=${client_id}`, { login });
      const code = new URL(headers.get("location") ?? "").searchParams.get("code") ?? "";
      const { access_token } = await (await post("access_token", { client_id, client_secret, code })).json();
      return withToken(sandbox, access_token);
    },

    /** The webhooks that had arrived by the time that `work` ended. */
    async webhooksOf(work: () => Promise<unknown>) {
      const start = received.length;
      await work();
      return received.slice(start);
    },

    /** Plain git in a new, empty repository whose origin is `repo`. */
    async localGit(repo: string, token = sandbox.users.writer?.token) {
      const cwd = await mkdtemp(join(folder, "clone-"));
      const run = (...args: string[]) => git(null, args, { cwd });
      await run("init");
      await run("remote", "add", "origin", `${sandbox.url.replace("//", `//x-access-token:${token}@`)}/${repo}.git`);
      return run;
    },

    async close() {
      await sandbox.close();
      receiver.close().closeAllConnections();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
