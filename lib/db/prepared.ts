import type pg from "pg";
import { errorCodeOf } from "../base/errors.ts";

/** The statement is unknown to the connection, or known already. Either way it has not run. */
const connectionWasSwapped = ["26000", "42P05"];

/** A statement that is planned once for each connection, unless a pooler turns out to swap the connections under it. */
export function preparedIfAllowed<Row extends pg.QueryResultRow>(pool: pg.Pool, name: string, text: string) {
  let isAllowed = true;
  return async (values: unknown[]): Promise<pg.QueryResult<Row>> => {
    try {
      if (isAllowed) return await pool.query<Row>({ name, text, values });
    } catch (error) {
      if (!connectionWasSwapped.includes(`${errorCodeOf(error)}`)) throw error;
      isAllowed = false;
    }
    return pool.query<Row>(text, values);
  };
}
