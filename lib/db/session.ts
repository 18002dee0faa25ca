import pg from "pg";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { isUntrustedCertificate } from "../base/network-cause.ts";
import { startEmbeddedServer } from "./embedded.ts";

/** PostgreSQL, or the folder of an embedded database. */
export type DatabasePlace = { databaseUrl: string } | { folder: string };

export function cannotConnect(error: unknown): SetupError {
  const cause = (error instanceof Error && error.message) || errorCodeOf(error);
  const fix = isUntrustedCertificate(error)
    ? "Add sslrootcert=FILE to DATABASE_URL's parameters, with the PEM file of the server's certificate authority."
    : "Check DATABASE_URL, and that the server is running.";
  return new SetupError(`Cannot connect to PostgreSQL (${cause}). ${fix}`);
}

/** Opens a single connection outside the pool. Unlike `openDatabase`, it runs no migrations. */
export async function connect(config: pg.ClientConfig): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionTimeoutMillis: 15_000, keepAlive: true, ...config });
    // The next query throws the error.
    client.on("error", () => undefined);
    await client.connect();
    return client;
  } catch (error) {
    throw cannotConnect(error);
  }
}

export async function withSession<T>(place: DatabasePlace, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const embedded = "folder" in place ? await startEmbeddedServer(place.folder) : undefined;
  let client: pg.Client | undefined;
  try {
    client = await connect(
      "databaseUrl" in place ? { connectionString: place.databaseUrl } : { ...embedded?.poolConfig },
    );
    return await use(client);
  } finally {
    await client?.end();
    await embedded?.stop();
  }
}
