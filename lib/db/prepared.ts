import type pg from "pg";
import { errorCodeOf } from "../base/errors.ts";

/** The codes for an unknown and a duplicate prepared statement. In both cases the statement has not run. */
const connectionWasSwapped = ["26000", "42P05"];

/** A prepared statement that falls back to plain queries once a pooler is found to swap connections. */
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
