import { spawnSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { databaseVariables } from "../support/database.ts";
import { flood, oversized, startWithLimitsInReach, underMemoryCap } from "../support/oversized.ts";
import { prepareServed } from "../support/served.ts";

const REQUESTS_PER_MINUTE = process.env.LONG_FAULTS === "1" ? 6000 : 60;

const [prlimit, cap] = underMemoryCap;
const canRun = Boolean(inject("postgresSocket")) && spawnSync(prlimit, [cap, "true"]).status === 0;
if (!canRun) process.stderr.write("SKIPPED: the tests of limits under a memory cap need PostgreSQL and `prlimit`.\n");

describe.runIf(canRun)("under a memory cap", () => {
  let served;
  let context;

  beforeAll(async () => {
    served = await prepareServed({ ...(await databaseVariables()), IBID_RATE_LIMIT: `${REQUESTS_PER_MINUTE}` });
    context = await startWithLimitsInReach(served);
  }, 180_000);
  afterAll(() => served?.close());

  test("that buffers count against", () => {
    const { stderr } = spawnSync(prlimit, [cap, process.execPath, "-e", "Buffer.alloc(700 * 2 ** 20)"]);
    expect(`${stderr}`).toContain("allocation failed");
  });

  test.each(oversized)("$limit, tenfold, is refused by name: $way", async ({ attempt, named, way }) => {
    const { status, text } = await attempt(context);
    expect(text).toMatch(named);
    expect(text).toContain("too_large");
    // A tool's refusal is a result, for the model to read.
    expect(way.startsWith("MCP") ? [200, 413] : [413]).toContain(status);
  });

  test("ten times the requests of a minute are refused by name, by every way in", { timeout: 600_000 }, async () => {
    const answers = await flood(context, REQUESTS_PER_MINUTE);
    const refused = answers.filter(({ status }) => status !== 200);
    expect(new Set(refused.map(({ way, status }) => `${way} ${status}`))).toEqual(new Set(["0 429", "1 429", "2 429"]));
    expect(refused.filter(({ text }) => !/limit of [\d,]+ requests a minute/.test(text))).toEqual([]);
    expect(answers.length - refused.length).toBeGreaterThanOrEqual(REQUESTS_PER_MINUTE);
  });

  test("the server lives on, and has stored none of it", async () => {
    expect(served.isAlive(), served.log).toBe(true);
    const { body } = await served.api("org-owner").get(`/repos/${context.repo}/facts`);
    expect(body.items).toMatchObject([{ verification: "verified" }]);
  });
});
