import { z } from "zod";

// A backup is gzipped JSON Lines; docs/operating/backup.md describes it. Every later release must read what this one writes.

export const FORMAT = "ibid-backup";
export const VERSION = 1;

const hex = z.string().regex(/^(?:[0-9a-f]{2})+$/);
const key = hex.length(64);

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  release: z.string(),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  hashKey: key,
  /** The key that encrypts this file's sealed values: in plain text, or itself encrypted under IBID_SECRET. */
  fileKey: z.union([z.object({ plain: key }), z.object({ sealed: hex })]),
});

const jobSchema = z.object({
  id: z.string(),
  name: z.string(),
  key: z.string(),
  data: z.unknown(),
  priority: z.int(),
  startAfter: z.string(),
});

const totalsSchema = z.object({
  rows: z.record(z.string(), z.int()),
  /** By table, the number of values encrypted under the file key. */
  sealed: z.record(z.string(), z.int()),
  jobs: z.int(),
});

export const recordSchema = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()).min(1) }),
  z.object({ sequence: z.string(), value: z.string() }),
  z.object({ job: jobSchema }),
  z.object({ end: totalsSchema }),
]);

export type Header = z.infer<typeof headerSchema>;
export type Job = z.infer<typeof jobSchema>;
export type Totals = z.infer<typeof totalsSchema>;

/** A string is a row of the current table, as unparsed JSON: an array of values in PostgreSQL's text format. */
export type Entry = z.infer<typeof recordSchema> | string;

/** Makes the text format of values the same on every server, and turns off timeouts that are meant for requests. */
export const SESSION_SETTINGS = `
  SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = 'postgres';
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex';
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;
