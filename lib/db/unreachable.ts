/** A registered symbol, because Next gives each of its bundles its own copy of a module. */
const FROM_CONNECTION = Symbol.for("ibid.fromDatabaseConnection");

/** PostgreSQL's class of connection faults, then: shut down, crashed, starting, out of connections, and a standby. */
const awayStates = /^(?:08(?!P01)|57P0[123]|53300|25006)/;

/** Prisma's: not reached, timed out twice, closed, no connection in time, and out of connections. */
const awayCodes = new Set(["P1001", "P1002", "P1008", "P1017", "P2024", "P2037"]);
const awayKinds = new Set(["DatabaseNotReachable", "ConnectionClosed", "SocketTimeout", "TooManyConnections"]);

interface Fault {
  [FROM_CONNECTION]?: true;
  code?: string;
  severity?: string;
  kind?: string;
  originalCode?: string;
  message?: string;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** A socket's error does not say whose socket it was, so the pool marks its own. */
export function markAsConnectionFault<T>(error: T): T {
  return error instanceof Error ? Object.assign(error, { [FROM_CONNECTION]: true }) : error;
}

/** True when the database could not be asked or did not answer, through pg or Prisma. The same call may work later. */
export function isDatabaseUnreachable(error: unknown): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code = "", kind = "", severity, originalCode, message, cause, meta } = error as Fault;
  return (
    FROM_CONNECTION in error ||
    awayStates.test(originalCode ?? (severity ? code : "")) ||
    awayCodes.has(code) ||
    awayKinds.has(kind) ||
    // pg's answer to a query on a connection that broke earlier, and Prisma's when it waited in vain for one.
    /^Client has encountered a connection error/.test(`${message}`) ||
    (code === "P2028" && `${message}`.includes("Unable to start a transaction")) ||
    isDatabaseUnreachable(meta?.driverAdapterError ?? cause)
  );
}
