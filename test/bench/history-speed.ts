import { statSync } from "node:fs";
import { join } from "node:path";
import { withHistory } from "../../lib/client/history/database.ts";
import { saveSession } from "../../lib/client/history/save.ts";
import { searchHistory } from "../../lib/client/history/search.ts";
import { historyFile } from "../../lib/client/history/settings.ts";
import { startIbid } from "../support/process.ts";
import { randomNumbers } from "../support/random.ts";
import { scratchFolder } from "../support/scratch.ts";
import { median, target, timed } from "./report.ts";

const SIZES = [10_000, 100_000];
const TURNS_A_SESSION = 20;
const VOCABULARY = 20_000;
const ROUNDS = 21;

const wordAt = (rank) => `w${rank.toString(36)}x`;

const searches = {
  "a word in most turns": wordAt(1),
  "a word in one turn of 300": wordAt(3000),
  "two common words": `${wordAt(20)} ${wordAt(30)}`,
  "two rare words": `${wordAt(9000)} ${wordAt(9001)}`,
  "a word in none": "absent",
  "this week's sessions": "what did I work on this week?",
};

/** Words by Zipf's law, over 80 days, through the same masking and writes as an import. */
function fill(db, size) {
  const random = randomNumbers();
  const words = (count) => Array.from({ length: count }, () => wordAt(Math.floor(VOCABULARY ** random()))).join(" ");
  for (let first = 0; first < size; first += TURNS_A_SESSION) {
    const turns = Array.from({ length: TURNS_A_SESSION }, (_, index) => {
      const time = new Date(Date.now() - (1 - (first + index) / size) * 80 * 86_400_000).toISOString();
      return { time, prompt: words(20), response: words(80), files: [], refs: [] };
    });
    saveSession(db, {
      id: `session-${first}`,
      repository: "acme/shop",
      time: turns.at(-1).time,
      turns,
      checkpoints: [],
    });
  }
}

export async function historySpeed() {
  const folder = scratchFolder();
  const homes = SIZES.map((size) => join(folder.path, `${size}`));
  const inHome = (side, work) => {
    process.env.IBID_HOME = homes[side];
    return withHistory(work);
  };
  async function compare(name, work) {
    const times = [[], []];
    for (let round = 0; round < ROUNDS; round++)
      for (const side of [0, 1]) times[side].push(await timed(() => work(side)));
    const [small, large] = times.map(median);
    target(
      `${name.padEnd(36)} ${small.toFixed(1)} and ${large.toFixed(1)} ms, ${(large / small).toFixed(2)}×, at most 3`,
      large <= 3 * small,
    );
  }
  const command = (args, input?) => async (side) => {
    const { child, ended } = startIbid(["history", ...args], { IBID_HOME: homes[side] }, folder.path);
    child.stdin.end(JSON.stringify(input?.()));
    const { code, stderr } = await ended;
    if (code !== 0 || stderr.includes("recorded nothing")) throw new Error(stderr);
  };
  try {
    for (const [side, size] of SIZES.entries()) {
      const ms = await timed(() => inHome(side, (db) => fill(db, size)));
      console.log(
        `${size} turns: written in ${(ms / 1000).toFixed(0)} s, ${(statSync(historyFile()).size / 1e6).toFixed(0)} MB`,
      );
      await command(["on"])(side);
    }
    console.log("Opening the file and searching it, without the start of a process:");
    for (const [name, words] of Object.entries(searches)) {
      await compare(name, (side) => inHome(side, (db) => searchHistory(db, { words, limit: 20 })));
    }
    console.log("Whole commands:");
    await compare("ibid history search", command(["search", wordAt(20)]));
    await compare(
      "ibid history record",
      command(["record"], () => ({ session_id: "live", prompt: `Task ${performance.now()}` })),
    );
  } finally {
    folder.remove();
  }
}
