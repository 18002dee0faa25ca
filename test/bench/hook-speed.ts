import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../lib/base/package-path.ts";
import { scratchFolder } from "../support/scratch.ts";
import { benchServer } from "./bench-server.ts";
import { median, target, timed } from "./report.ts";

const FILES = 1000;
const RUNS = 31;
const run = promisify(execFile);

const pathOf = (index) => `src/area${index % 40}/module${index}.ts`;
const codeOf = (index) => `import { get } from "../net.ts";\n\nexport const limit${index} = ${index};\n`;

/** What `ibid context` adds to Node's own start, with a fact for each file, in a clean tree and in an edited one. */
export async function hookSpeed() {
  const indexes = [...Array(FILES).keys()];
  const bench = await benchServer(Object.fromEntries(indexes.map((index) => [pathOf(index), codeOf(index)])));
  const folder = scratchFolder();
  try {
    const range = { start: 3, end: 3 };
    await bench.seed(
      indexes.map((index) => ({ text: `limit${index} caps queue q${index}`, path: pathOf(index), range })),
    );
    const { context } = bench;
    const [root, repository] = [join(folder.path, "clone"), await bench.repository()];
    const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, IBID_HOME: join(folder.path, "home") };
    const remote = new URL(`${context.githubUrl}/acme/bench.git`);
    const password = await context.github.gitToken(repository.installationId, repository.id);
    await run("git", ["clone", Object.assign(remote, { username: "x-access-token", password }).href, root], { env });
    Object.assign(env, { IBID_URL: context.publicUrl, IBID_TOKEN: await bench.tokenOf("writer") });

    let sessions = 0;
    const node = (...args) => {
      const running = run(process.execPath, args, { cwd: root, env });
      running.child.stdin.on("error", () => undefined).end(JSON.stringify({ cwd: root, session_id: `${++sessions}` }));
      return running;
    };
    async function hook() {
      const { stdout } = await node(packagePath("dist", "ibid.cjs"), "context", "--client", "claude-code");
      if (!stdout.includes("[verified]")) throw new Error(`The hook recalled nothing: ${stdout}`);
    }
    async function measure(tree) {
      const [bare, whole] = [[], []];
      for (let count = 0; count < RUNS; count++) {
        bare.push(await timed(() => node("-e", "0")));
        whole.push(await timed(hook));
      }
      const added = median(whole) - median(bare);
      console.log(`${tree}: node -e 0 ${median(bare).toFixed(0)} ms, ibid context ${median(whole).toFixed(0)} ms`);
      target(`adds under 150 ms in ${tree}: ${added.toFixed(0)} ms`, added < 150);
    }

    // A clone's index is as young as its files, so git would read them all again until it is refreshed.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    await run("git", ["status"], { cwd: root, env });
    await measure("a clean tree");
    for (const index of indexes.slice(0, 5)) appendFileSync(join(root, pathOf(index)), "export const more = 1;\n");
    await measure("a tree with five edited files");
  } finally {
    await bench.close();
    folder.remove();
  }
}
