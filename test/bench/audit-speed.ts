import { execFileSync } from "node:child_process";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { median, target, timed } from "./report.ts";

const COMMITS = 10_000;
const PACKAGES = 30;
const MODULES = 100;
const RULES = 40;
const ROUNDS = 3;

const modulePath = (pack, index) => `packages/p${pack}/src/module${index}.ts`;
const moduleOf = (name, version) =>
  `export function ${name}() {\n  return ${version};\n}\n${"// filler\n".repeat(100)}`;
const manifestOf = (scripts) => JSON.stringify({ scripts }, null, 2);

/** Each instruction file gains a rule in four steps, names things that never existed, and loses three that did. */
function history() {
  const changes = Array.from({ length: COMMITS }, () => ({}));
  for (let pack = 0; pack < PACKAGES; pack++) {
    const folder = `packages/p${pack}`;
    for (let index = 0; index < MODULES; index++)
      changes[0][modulePath(pack, index)] = moduleOf(`handleP${pack}M${index}`, 0);
    changes[0][`${folder}/package.json`] = manifestOf({ [`check${pack}`]: "tsc", build: "tsc -b" });
    const rules = Array.from(
      { length: RULES },
      (_, index) => `- Call \`handleP${pack}M${index}\` from \`src/module${index + RULES}.ts\`.`,
    );
    rules.unshift(`- Run \`npm run check${pack}\`.`);
    for (let step = 0; step < 4; step++) {
      rules.push(`- Add \`myHandler${step}\` to \`src/example${step}.ts\`.`);
      changes[1 + step * 2400 + pack * 10][`${folder}/AGENTS.md`] = `${rules.join("\n")}\n`;
    }
    changes[1000 + pack * 290][modulePath(pack, RULES)] = null;
    changes[1001 + pack * 290][modulePath(pack, 0)] = moduleOf(`renamedP${pack}`, 0);
    changes[1002 + pack * 290][`${folder}/package.json`] = manifestOf({ build: "tsc -b" });
  }
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  return changes.map((files, number) => {
    const [pack, index] = [number % PACKAGES, MODULES - 1 - (number % 19)];
    const edits = Object.entries({ [modulePath(pack, index)]: moduleOf(`handleP${pack}M${index}`, number), ...files });
    const commands = edits.map(([path, text]) => (text ? `M 100644 inline ${path}\n${data(text)}` : `D ${path}\n`));
    const committer = `committer Test <test@example.com> ${1_700_000_000 + number} +0000`;
    return `commit refs/heads/main\n${committer}\n${data("change")}${commands.join("")}`;
  });
}

export async function auditSpeed() {
  const folder = scratchFolder();
  const git = (args, input?) => execFileSync("git", args, { cwd: folder.path, input });
  try {
    git(["init", "--initial-branch=main"]);
    git(["fast-import", "--quiet"], history().join(""));
    // As a clone is packed. fast-import leaves the newest trees at the end of long delta chains.
    git(["repack", "-adfq"]);
    git(["reset", "--hard"]);
    const times = [];
    let findings = [];
    for (let round = 0; round < ROUNDS; round++) {
      times.push(
        await timed(async () => {
          ({ findings } = JSON.parse((await startIbid(["audit", "--output", "json"], {}, folder.path).ended).stdout));
        }),
      );
    }
    target(`${findings.length} findings, of ${3 * PACKAGES} lost names`, findings.length === 3 * PACKAGES);
    const seconds = median(times) / 1000;
    target(`${COMMITS} commits, ${PACKAGES} instruction files: ${seconds.toFixed(1)} s, under 10`, seconds < 10);
  } finally {
    folder.remove();
  }
}
