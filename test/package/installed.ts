import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { gitRepository } from "../support/git-repository.ts";
import { apiClient } from "../support/http.ts";

export const execute = promisify(execFile);

export async function npm(cwd, ...args) {
  const { NODE_ENV: _, ...env } = process.env;
  const quick = ["--prefer-offline", "--no-audit", "--no-fund"];
  return (await execute("npm", [...args, ...quick], { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

export function newFolder(...segments) {
  mkdirSync(join(...segments), { recursive: true });
  return join(...segments);
}

/** When each file and folder below was last written. */
export function writeTimes(folder) {
  const names = ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })];
  return Object.fromEntries(names.map((name) => [name, statSync(join(folder, name)).mtimeMs]));
}

/** Runs an installed `ibid` as a shell would, until the test ends, and returns its first line with a URL. */
async function startInstalled(bin, args, cwd) {
  const child = spawn(bin, args, { cwd, env: { PATH: process.env.PATH } });
  const exitCode = once(child, "close").then(([code]) => code);
  const stop = () => {
    child.kill("SIGTERM");
    return exitCode;
  };
  onTestFinished(async () => void (await stop()));
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const line = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (text) => text.includes("http://") && resolve(text));
    exitCode.then(() => reject(new Error(`ibid ended early: ${errors}`)), reject);
  });
  return { line, stop };
}

/** Follows redirects and keeps cookies. With a form, it posts that. */
function visitor() {
  const cookies = new Map();
  return async function visit(url, form?) {
    const response = await fetch(url, {
      redirect: "manual",
      headers: { cookie: [...cookies.values()].join("; ") },
      ...(form && { method: "POST", body: new URLSearchParams(form) }),
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const [text, location] = [await response.text(), response.headers.get("location")];
    return location ? visit(new URL(location, url)) : { url, status: response.status, headers: response.headers, text };
  };
}

async function expectWholePage(visit, url) {
  const page = await visit(url);
  expect(page.status).toBe(200);
  // Next sends this header unless Ibid's settings for it are in force.
  expect(page.headers.get("x-powered-by")).toBeNull();
  const assets = new Set([...page.text.matchAll(/(?:src|href)="(\/(?:_next\/|icon)[^"]+)"/g)].map(([, path]) => path));
  const types = new Set();
  for (const path of assets) {
    const { status, headers } = await visit(new URL(path, url));
    expect(status, path).toBe(200);
    types.add(headers.get("content-type").split(/[/;]/)[1]);
  }
  expect([...types].sort()).toEqual(["css", "javascript", "svg+xml"]);
  return page.text;
}

/** Starts the demo, signs in through its GitHub, and reads a fact's page. The story is left out, for speed. */
export async function expectWorkingDemo(bin, cwd) {
  const tree = dirname(gitRepository({ "http.ts": "export const timeoutSeconds = 5;\n" }).gitDir);
  const repository = `acme/${basename(tree)}`;
  const { line, stop } = await startInstalled(bin, ["demo", "--port", "0", "--json", "--empty", "--repo", tree], cwd);
  const demo = JSON.parse(line);
  const visit = visitor();
  const { csrfToken } = JSON.parse((await visit(`${demo.url}/api/auth/csrf`)).text);
  const atGitHub = await visit(`${demo.url}/api/auth/signin/github`, { csrfToken });
  await visit(atGitHub.url, { login: "writer" });

  const stored = { fact: "The API timeout is 5 seconds.", citations: "http.ts:1" };
  const answer = await apiClient(demo.url, demo.users.writer.ibidToken).post(`/repos/${repository}/facts`, stored);
  expect(answer.status).toBe(201);
  const fact = answer.body.memory;
  expect(await expectWholePage(visit, fact.url)).toMatch(/<span class="token" style="--shiki-light:#\w+/);
  return { ...demo, repository, tree, fact, stop };
}

/** It takes the database that a demo left in the folder, if there is one, since creating one is slow. */
export async function expectWorkingServer(bin, cwd) {
  const { line, stop } = await startInstalled(bin, ["serve", "--port", "0", "--data-dir", ".ibid/demo/server"], cwd);
  const { origin } = new URL(/http\S+/.exec(line)[0]);
  expect((await fetch(`${origin}/readyz`)).status).toBe(200);
  const client = Buffer.from(await (await fetch(`${origin}/client.tgz`)).arrayBuffer());
  expect(gunzipSync(client).includes('"name": "ibid-memory-client"')).toBe(true);
  expect(await expectWholePage(visitor(), origin)).toContain("GitHub App");
  expect(await stop()).toBe(0);
}
