import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../lib/base/package-path.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { benchServer } from "./bench-server.ts";
import { corpus } from "./corpus.ts";
import { median, target, timed } from "./report.ts";

const FILES = 1000;
const MANY_FACTS = 20_000;
const DEADLINE_MS = 2000;
const RUNS = 31;
const run = promisify(execFile);

const pathOf = (index) => `src/area${index % 40}/module${index}.ts`;
const codeOf = (index) => `import { get } from "../net.ts";\n\nexport const limit${index} = ${index};\n`;

async function cloneOf(bench, folder) {
  const { context } = bench;
  const [root, repository] = [join(folder.path, "clone"), await bench.repository()];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, IBID_HOME: join(folder.path, "home") };
  const remote = new URL(`${context.githubUrl}/acme/bench.git`);
  const password = await context.github.gitToken(repository.installationId, repository.id);
  await run("git", ["clone", Object.assign(remote, { username: "x-access-token", password }).href, root], { env });
  return { root, env: { ...env, IBID_URL: context.publicUrl, IBID_TOKEN: await bench.tokenOf("writer") } };
}

/** What `ibid context` adds to Node's own start, with a fact for each file, in a tree with five edited files. */
export async function hookSpeed() {
  const indexes = [...Array(FILES).keys()];
  const bench = await benchServer(Object.fromEntries(indexes.map((index) => [pathOf(index), codeOf(index)])));
  const folder = scratchFolder();
  try {
    const range = { start: 3, end: 3 };
    await bench.seed(
      indexes.map((index) => ({ text: `limit${index} caps queue q${index}`, path: pathOf(index), range })),
    );
    const { root, env } = await cloneOf(bench, folder);

    let sessions = 0;
    const node = (input, ...args) => {
      const running = run(process.execPath, args, { cwd: root, env });
      const fields = { ...input, cwd: root, session_id: `${++sessions}` };
      running.child.stdin.on("error", () => undefined).end(JSON.stringify(fields));
      return running;
    };
    const onFile = (tool_name, file_path) => ({ hook_event_name: "PostToolUse", tool_name, tool_input: { file_path } });
    const hooks = [
      { name: "reading a file with a fact", input: onFile("Read", pathOf(7)), expected: "limit7 caps", limit: 100 },
      { name: "reading a file without one", input: onFile("Read", "README.md"), expected: "", limit: 100 },
      { name: "editing a file with a fact", input: onFile("Edit", pathOf(0)), expected: "limit0 caps", limit: 100 },
      { name: "a prompt", input: { prompt: "Why does limit7 cap queue q7?" }, expected: "limit7 caps", limit: 150 },
    ];
    async function hook({ input, expected }, ...flags) {
      const { stdout } = await node(
        input,
        packagePath("dist", "ibid.cjs"),
        "context",
        "--client",
        "claude-code",
        ...flags,
      );
      if (expected ? !stdout.includes(expected) : stdout) throw new Error(`The hook printed: ${stdout}`);
    }
    async function measure(kind) {
      const [bare, whole, uncounted] = [[], [], []];
      for (let count = 0; count < RUNS; count++) {
        bare.push(await timed(() => node({}, "-e", "0")));
        const turns = [[whole], [uncounted, "--uncounted"]];
        for (const [times, ...flags] of count % 2 ? turns : turns.toReversed())
          times.push(await timed(() => hook(kind, ...flags)));
      }
      const added = median(whole) - median(bare);
      const times = `${added.toFixed(0)} ms, to Node's ${median(bare).toFixed(0)} ms`;
      target(`${kind.name} adds under ${kind.limit} ms: ${times}`, added < kind.limit);
      const ratio = median(whole) / median(uncounted);
      target(`counting adds under 5% to it: ${ratio.toFixed(3)}`, ratio < 1.05);
    }

    // A clone's index is as young as its files, so git would read them all again until it is refreshed.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    await run("git", ["status"], { cwd: root, env });
    for (const index of indexes.slice(0, 5)) appendFileSync(join(root, pathOf(index)), "export const more = 1;\n");
    for (const kind of hooks) await measure(kind);
  } finally {
    await bench.close();
    folder.remove();
  }
}

/** The first hook after a restart, with 20,000 facts. Each kind of hook gets a server that has answered nothing yet. */
export async function coldHookSpeed() {
  const { files, facts, tasks } = corpus(MANY_FACTS, 1);
  const bench = await benchServer({ ...files, "package.json": '{ "scripts": { "test": "vitest run" } }\n' });
  const folder = scratchFolder();
  try {
    // First, so that it is the least useful.
    await bench.seed([{ text: "Run the tests with `npm test`", path: "package.json" }, ...facts]);
    const { root, env } = await cloneOf(bench, folder);
    const variables = await bench.handOver();
    const { text } = facts.find(({ path }) => path === tasks[0].paths[0]);
    const hooks = [
      { input: { hook_event_name: "SessionStart", source: "startup" }, expected: "npm test" },
      { input: { hook_event_name: "UserPromptSubmit", prompt: `Check that ${text}` }, expected: text },
    ];
    for (const { input, expected } of hooks) {
      const server = startIbid(["serve"], variables);
      try {
        const options = { cwd: root, env: { ...env, IBID_URL: /http\S+/.exec(await server.ready())[0] } };
        for (const turn of ["first", "second", "third", "warm"]) {
          // The control: an asked recall waits for the whole index.
          if (turn === "warm")
            await fetch(`${options.env.IBID_URL}/api/v1/recall`, {
              method: "POST",
              headers: { authorization: `Bearer ${env.IBID_TOKEN}` },
              body: JSON.stringify({ repository: "acme/bench" }),
            });
          const args = [packagePath("dist", "ibid.cjs"), "context", "--client", "claude-code"];
          const running = run(process.execPath, args, options);
          running.child.stdin.end(JSON.stringify({ ...input, cwd: root, session_id: input.hook_event_name + turn }));
          const time = await timed(() => running);
          const isMet = (await running).stdout.includes(expected) && time < DEADLINE_MS;
          target(`the ${turn} ${input.hook_event_name} after a restart gets its fact: ${time.toFixed(0)} ms`, isMet);
        }
      } finally {
        await server.stop();
      }
    }
  } finally {
    await bench.close();
    folder.remove();
  }
}
