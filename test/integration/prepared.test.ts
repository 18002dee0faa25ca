import pg from "pg";
import { expect, inject, onTestFinished, test } from "vitest";
import { preparedIfAllowed } from "../../lib/db/prepared.ts";

const host = inject("postgresSocket");

test.runIf(host).each([
  ["forgets it", "DEALLOCATE ALL", 1],
  ["has it already", "PREPARE double AS SELECT 0", 0],
])("a prepared statement still runs when a pooler gives it a connection that %s", async (_, swap, runsBefore) => {
  const pool = new pg.Pool({ host, port: 5432, user: "ibid", database: "postgres", max: 1 });
  onTestFinished(() => pool.end());
  const double = preparedIfAllowed(pool, "double", "SELECT 2 * $1::int AS twice");
  if (runsBefore) expect((await double([1])).rows).toEqual([{ twice: 2 }]);
  await pool.query(swap);
  expect((await double([2])).rows).toEqual([{ twice: 4 }]);
  await expect(double(["x"])).rejects.toMatchObject({ code: "22P02" });
});
