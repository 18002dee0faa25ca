import { loadavg } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { prepareServed } from "../support/served.ts";
import { median, target, timed } from "./report.ts";

const FILES = 200;
const LINES = 100;
/** Before the import, and as many after it. */
const SINGLE_STORES = 150;
const WARM_UP = 30;

const nameAt = (file, line) => `STEP_${file}_LIMIT_${line}`;
const files = Object.fromEntries(
  Array.from({ length: FILES }, (_, file) => [
    `src/step${file}.ts`,
    Array.from({ length: LINES }, (_, line) => `export const ${nameAt(file, line)} = ${line + 7};\n`).join(""),
  ]),
);

/** Every tenth also names a constant of another file, which git has to search for. */
function factAt(index) {
  const [file, line] = [index % FILES, Math.floor(index / FILES) % LINES];
  const other = index % 10 === 0 ? `, and is read before \`${nameAt((file + 1) % FILES, line)}\`` : "";
  const fact = `\`${nameAt(file, line)}\` is ${line + 7} for job ${index}${other}`;
  return { fact, citations: `src/step${file}.ts:${line + 1}` };
}

/** A real `ibid serve` on the embedded database. */
export async function importSpeed(records) {
  const served = await prepareServed({ IBID_RATE_LIMIT: "0" });
  try {
    await served.withDatabase(served.issueTokens);
    await served.start();
    const api = served.api("writer");
    const [imported, single] = [await served.repository(files), await served.repository(files)];
    let next = 0;
    async function store({ name }, count) {
      const times = [];
      while (times.length < count) {
        const request = async () => {
          const { status } = await api.post(`/repos/${name}/facts`, factAt(records + next++));
          if (status !== 201) throw new Error(`A store was answered with ${status}.`);
        };
        times.push(await timed(request));
      }
      return times;
    }
    await store(imported, 1);
    await store(single, WARM_UP);
    const stores = await store(single, SINGLE_STORES);

    const file = Array.from({ length: records }, (_, index) => JSON.stringify(factAt(index))).join("\n");
    const probe = () => timed(() => served.api("reader").get("/user/preferences"));
    const [idle, waits] = [[], []];
    while (idle.length < 20) idle.push(await probe());
    let isImporting = true;
    const probing = (async () => {
      for (; isImporting; await delay(250)) waits.push(await probe());
    })();
    let events = [];
    const importMs = await timed(async () => {
      events = (await api.post(`/imports?into=${imported.name}`, file)).body;
    }).finally(() => {
      isImporting = false;
    });
    await probing;
    const { created, suggested } = events.at(-1);
    if (created !== records || suggested > 0)
      throw new Error(`The import ended with ${JSON.stringify(events.at(-1))}.`);
    stores.push(...(await store(single, SINGLE_STORES)));

    const ratio = importMs / records / median(stores);
    const row = {
      records,
      "import s": importMs / 1000,
      "ms a record": importMs / records,
      "ms a store": median(stores),
      "other request: idle ms": median(idle),
      "median ms": median(waits),
      "longest ms": Math.max(...waits),
      load: loadavg()[0],
    };
    console.table([Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(1))]))]);
    target(`a record costs at most a third of a store: ${ratio.toFixed(2)}`, ratio <= 1 / 3);
  } finally {
    await served.close();
  }
}
