/** A registered symbol, because each Next bundle has its own copy of this module. */
const FROM_CONNECTION = Symbol.for("ibid.fromDatabaseConnection");

/** SQLSTATEs: connection exceptions, shut down, crashed, starting, too many connections, and read-only standby. */
const unreachableStates = /^(?:08(?!P01)|57P0[123]|53300|25006)/;

/** Prisma's codes: unreachable, two timeouts, connection closed, pool timeout, and too many connections. */
const unreachableCodes = new Set(["P1001", "P1002", "P1008", "P1017", "P2024", "P2037"]);
const unreachableKinds = new Set(["DatabaseNotReachable", "ConnectionClosed", "SocketTimeout", "TooManyConnections"]);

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

/** A socket error does not identify its socket, so the pool marks the errors of its own connections. */
export function markAsConnectionFault<T>(error: T): T {
  return error instanceof Error ? Object.assign(error, { [FROM_CONNECTION]: true }) : error;
}

/** True for a connection failure or timeout from pg or Prisma, after which a retry may succeed. */
export function isDatabaseUnreachable(error: unknown): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code = "", kind = "", severity, originalCode, message, cause, meta } = error as Fault;
  return (
    FROM_CONNECTION in error ||
    unreachableStates.test(originalCode ?? (severity ? code : "")) ||
    unreachableCodes.has(code) ||
    unreachableKinds.has(kind) ||
    // pg's error for a query on a broken connection, and Prisma's for a timeout while waiting for a connection.
    /^Client has encountered a connection error/.test(`${message}`) ||
    (code === "P2028" && `${message}`.includes("Unable to start a transaction")) ||
    isDatabaseUnreachable(meta?.driverAdapterError ?? cause)
  );
}
