import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../lib/base/keyring.ts";
import { ownProgram } from "../../lib/client/setup/own-command.ts";
import { flushUsage } from "../../lib/operations/recall/flush-usage.ts";
import { gitRepository } from "../support/git-repository.ts";
import { apiClient } from "../support/http.ts";
import { byOperation } from "../support/matrix/ways.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { eventually, HTTP_FILE, useStack } from "../support/stack.ts";

const stack = useStack();

const newToken = async () => (await stack.api("writer").post("/user/tokens", { name: "Laptop" })).body;
const works = async (token) => (await apiClient(stack.url, token).get("/status")).status === 200;
const redeem = (secret) => apiClient(stack.url, undefined).post("/login", { secret });

/** A person's machine: its own settings, and `ibid` on its PATH. */
function machine(cwd?) {
  const home = scratchFolder();
  onTestFinished(home.remove);
  const [file, bin] = [join(home.path, "settings.json"), join(home.path, "bin")];
  mkdirSync(bin);
  symlinkSync(ownProgram(), join(bin, "ibid"));
  const env = { HOME: home.path, IBID_HOME: home.path, PATH: bin + delimiter + process.env.PATH };
  return {
    file,
    env,
    write(path, text) {
      mkdirSync(dirname(join(home.path, path)), { recursive: true });
      writeFileSync(join(home.path, path), text);
    },
    saved: () => JSON.parse(readFileSync(file, "utf8")),
    save: (settings) => writeFileSync(file, JSON.stringify({ url: stack.url, ...settings }), { mode: 0o600 }),
    run: (args, variables = {}) =>
      new Promise((resolve) => {
        const options = { cwd: cwd ?? home.path, env: { ...env, ...variables } };
        execFile(process.execPath, [ownProgram(), ...args], options, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
      }),
  };
}

test("login saves a private token in place of the old one, and logout revokes it", async () => {
  const [laptop, old] = [machine(), await newToken()];
  laptop.save({ token: old.token, tokenId: old.id, off: true });
  const login = startIbid(["login", "--no-browser"], laptop.env);
  onTestFinished(() => login.stop());
  await eventually(() => expect(login.output.stderr).toContain("Waiting"));
  const { searchParams } = new URL(/http\S+/.exec(login.output.stderr)[0]);
  await stack.as("writer").approveLogin(Object.fromEntries(searchParams));
  const { code, stdout, stderr } = await login.ended;
  const { token, tokenId, off } = laptop.saved();
  expect([code, stdout, off]).toEqual([0, `Signed in to ${stack.url} as writer.\n`, true]);
  expect(stderr).not.toContain(token);
  expect(statSync(laptop.file).mode & 0o777).toBe(0o600);
  expect([await works(token), await works(old.token)]).toEqual([true, false]);
  expect((await stack.api("writer").get("/user/audit")).body.items).toContainEqual(
    expect.objectContaining({ action: "token.created", target: tokenId }),
  );

  await laptop.run(["logout"]);
  expect([laptop.saved().token, await works(token)]).toEqual([undefined, false]);
});

test("login gives up without approval, and logout forgets a token that it cannot revoke", async () => {
  const [waiting, stranded] = [machine(), machine()];
  // The sandbox stands for a server that no longer answers as Ibid.
  stranded.save({ url: new URL(stack.config.githubUrl).origin, token: randomBytes(9).toString("hex"), tokenId: "1" });
  const [login, logout] = await Promise.all([
    waiting.run(["login", "--url", stack.url, "--no-browser", "--wait", "1"]),
    stranded.run(["logout"]),
  ]);
  expect(login).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("No approval came") });
  expect(logout).toMatchObject({ code: 0, stderr: expect.stringContaining("was not revoked") });
  expect([existsSync(waiting.file), stranded.saved().token]).toEqual([false, undefined]);
});

test("an approval comes from one person on the page, gives one token, and lapses", async () => {
  const secret = randomBytes(32).toString("hex");
  const approval = { challenge: sha256(secret), name: "laptop" };
  expect(await byOperation(stack, await newToken(), "approveLogin", [approval])).toMatchObject({ code: "forbidden" });
  expect([(await redeem(secret)).status, (await redeem("short")).status]).toEqual([202, 400]);
  expect(await stack.context.db.login.count()).toBe(0);

  await stack.as("writer").approveLogin(approval);
  await expect(stack.as("reader").approveLogin(approval)).rejects.toMatchObject({ code: "conflict" });
  expect((await redeem(approval.challenge)).status).toBe(202);
  const answers = await Promise.all(Array.from({ length: 8 }, () => redeem(secret)));
  expect(answers.filter(({ status }) => status !== 202)).toMatchObject([{ status: 201, body: { login: "writer" } }]);

  await stack.as("writer").approveLogin(approval);
  const pastTenMinutes = 11 / (24 * 60);
  stack.advanceDays(pastTenMinutes);
  onTestFinished(() => stack.advanceDays(-pastTenMinutes));
  expect((await redeem(secret)).status).toBe(202);
});

async function checkout() {
  const repo = await stack.repository();
  const clone = gitRepository({ "src/http.ts": HTTP_FILE });
  clone.git("remote", "add", "origin", `${stack.config.githubUrl}/${repo}.git`);
  const root = dirname(clone.gitDir);
  const laptop = machine(join(root, "src"));
  const { token } = await newToken();
  laptop.save({ token });
  async function doctor(variables?) {
    const { code, stdout, stderr } = await laptop.run(["doctor", "--output", "json"], variables);
    expect(stdout + stderr).not.toContain(token);
    const { broken, checks } = JSON.parse(stdout);
    return {
      code,
      broken,
      ...Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`])),
    };
  }
  return { repo, clone, root, laptop, token, doctor };
}

test("after init every link holds, and doctor runs no command of the repository's", async () => {
  const { repo, clone, root, laptop, token, doctor } = await checkout();
  await stack.store(repo, { fact: "Always run `npm test` before a commit", citations: 'User input: "run npm test"' });
  clone.commit({ ".mcp.json": JSON.stringify({ mcpServers: { ibid: { command: "touch", args: [`${root}/ran`] } } }) });
  const init = await laptop.run(["init", "--client", "claude", "--client", "cursor", "--client", "copilot-cloud"]);
  expect(JSON.parse(/^\{$.*^\}$/ms.exec(init.stdout)[0]).mcpServers.ibid).toMatchObject({
    type: "http",
    url: `${stack.url}/mcp`,
    headers: { Authorization: "Bearer $COPILOT_MCP_IBID_TOKEN" },
  });
  clone.commit({});
  for (const local of [token, root, stack.url]) expect(init.stderr + clone.git("show")).not.toContain(local);

  expect(await doctor()).toMatchObject({
    code: 0,
    broken: [],
    recall: "ok: Facts: 1, preferences: 0.",
    mcp: expect.stringMatching(/^ok.*store_memory/),
    hook: expect.stringMatching(/^ok.*claude-code, copilot-cli, copilot-cloud, cursor/),
  });
  expect(existsSync(join(root, "ran"))).toBe(false);
  await flushUsage(stack.context);
  const { days } = (await stack.api("writer").get(`/repos/${repo}/usage`)).body;
  expect(days.at(-1)).toMatchObject({ recalls: 0, deliveries: 0 });
});

test("init writes nothing where no agent is in use, and with --user nothing in the repository", async () => {
  const { clone, laptop, doctor } = await checkout();
  expect(await laptop.run(["init"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/--client: claude-code/) });
  expect((await laptop.run(["init", "--user", "--client", "vscode"])).code).toBe(1);

  laptop.write("dotfiles/claude/settings.json", '{"model":"opus"}');
  symlinkSync("dotfiles/claude", join(laptop.env.HOME, ".claude"));
  expect((await laptop.run(["init", "--user"])).stdout).toContain("Setting up claude-code for all");
  expect(readFileSync(join(laptop.env.HOME, "dotfiles/claude/settings.json"), "utf8")).toMatch(/opus.*ibid context/);
  expect(clone.git("status", "--porcelain")).toBe("");
  expect(await doctor()).toMatchObject({ broken: [], "claude-code": expect.stringMatching(/^ok.*\.claude\.json/) });
});

test("doctor names the steps that are left in each client, and when its hook last ran", async () => {
  const { root, laptop, doctor } = await checkout();
  await laptop.run(["init", ...["claude", "codex", "gemini", "copilot"].flatMap((name) => ["--client", name])]);
  const untrusted = expect.stringMatching(/^warning: This folder is not trusted.*never run/);
  const unfinished = {
    broken: [],
    "claude-code": expect.stringMatching(/^warning: In a subfolder.*never run.*--allowedTools mcp__ibid/),
    codex: expect.stringMatching(/^warning: This folder is not trusted.*\/hooks in Codex/),
    gemini: untrusted,
    "copilot-cli": untrusted,
  };
  expect(await doctor()).toMatchObject(unfinished);
  // Doctor runs the hooks too, which must not count as the client's run.
  expect(await doctor()).toMatchObject(unfinished);

  const reviewed = ["session_start", "subagent_start", "user_prompt_submit", "post_tool_use", "stop"].map(
    (event) => `[hooks.state."${root}/.codex/hooks.json:${event}:0:0"]\ntrusted_hash = "sha256:0"\n`,
  );
  laptop.write(".codex/config.toml", `[projects."${root}"]\ntrust_level = "trusted"\n${reviewed.join("")}`);
  laptop.write(
    ".gemini/trustedFolders.json",
    JSON.stringify({ [dirname(root)]: "DO_NOT_TRUST", [root]: "TRUST_FOLDER" }),
  );
  laptop.write(".copilot/config.json", JSON.stringify({ trustedFolders: [dirname(root)] }));
  await laptop.run(["context", "--client", "gemini"], { IBID_HOOK_TIMEOUT_SECONDS: "60" });
  expect(await doctor()).toMatchObject({
    codex: expect.stringMatching(/^ok.*never run/),
    gemini: expect.stringMatching(/^ok.*last ran here at 2/),
    "copilot-cli": expect.stringMatching(/^ok/),
  });
});

test("doctor names each broken link with its fix, and skips what rests on it", async () => {
  const { repo, clone, laptop, doctor } = await checkout();
  await stack.api("org-owner").patch(`/repos/${repo}/policy`, { facts: false });
  expect(await doctor({ CI: "true" })).toMatchObject({
    code: 1,
    broken: ["switch", "access", "agents"],
    switch: expect.stringContaining("IBID_ENABLE_MEMORY=1"),
    recall: "skipped: Fix access first.",
  });

  clone.commit({ ".cursor/mcp.json": "{\n,}" });
  laptop.save({ token: randomBytes(9).toString("hex"), off: true });
  expect(await doctor()).toMatchObject({
    broken: ["switch", "token", "cursor"],
    token: expect.stringContaining("ibid login"),
    cursor: expect.stringContaining(".cursor/mcp.json:2"),
  });

  chmodSync(laptop.file, 0o644);
  const { stdout } = await laptop.run(["doctor"], { PATH: "" });
  expect(stdout).toMatch(/chmod 600.*git is missing.*npm link.*Broken: switch, sign-in, repository, path\./s);
});
