export const PEOPLE = 3000;
const FIRST_PERSON = 1_000_000;
/** One person in a repository's team writes a quarter of its facts, and the last of them under one in a hundred. */
const TEAM = 40;
const BATCHES = 50;
const WORDS = 4000;
const BULK_TABLES = ["Memory", "Vote", "AuditEntry", "Activity"];

/**
 * Nine in ten are facts. The repository at the head of `repositoryIds` gets about 2% of those, the one in the middle 0.07%.
 * Each takes its citations and anchors from one of the facts that are stored already.
 */
export async function seedMemories(client, count, repositoryIds) {
  await client.query(`
    SET maintenance_work_mem = '512MB'; SET work_mem = '64MB'; SET synchronous_commit = off; SET jit = off; SELECT setseed(0.7);
    INSERT INTO "User" (id, login) SELECT ${FIRST_PERSON} + n, 'person-' || n FROM generate_series(0, ${PEOPLE - 1}) n;
    CREATE TEMP TABLE pattern AS
      SELECT (row_number() OVER (ORDER BY text))::int - 1 AS n, subject, citations, placements, "watchKeys"
      FROM "Memory" WHERE verification = 'verified';
    CREATE TEMP TABLE place AS
      SELECT n::int - 1 AS n, r.id, r."ownerId", a."enterpriseId"
      FROM unnest('{${repositoryIds}}'::bigint[]) WITH ORDINALITY given (id, n)
      JOIN "Repository" r USING (id) JOIN "Account" a ON a.id = r."ownerId";
    ANALYZE pattern, place`);
  const { rows } = await client.query("SELECT count(*)::int AS patterns FROM pattern");
  await withoutIndexes(client, async () => {
    // Oldest first and through the triggers, so that each repository's rows lie scattered, as they would after months.
    for (let batch = 0; batch < BATCHES; batch++) {
      const [first, last] = [(count / BATCHES) * batch + 1, (count / BATCHES) * (batch + 1)];
      await client.query(insertBatch({ first, last, count, repositories: repositoryIds.length, ...rows[0] }));
    }
  });
  await client.query(`
    UPDATE "Repository" r SET "factCount" = (SELECT count(*) FROM "Memory" WHERE "repositoryId" = r.id), "factsVersion" = "factsVersion" + 1;
    -- Agents ask about nine repositories in ten every day, and have been given three facts in four.
    INSERT INTO "RepositoryUsage" ("repositoryId", day, recalls, deliveries, withheld, "warnedPulls", "answeredRechecks")
    SELECT id, day_of(now()) - ago, 20, 100, 3, 1, 1 FROM generate_series(29, 0, -1) ago, place WHERE n % 10 < 9 ON CONFLICT DO NOTHING;
    INSERT INTO "MemoryUsage" ("memoryId", deliveries, "lastDeliveredAt")
    SELECT id, 1 + floor(200 * random() ^ 4), "createdAt" FROM "Memory" WHERE random() < 0.75 ON CONFLICT DO NOTHING`);
  await client.query("VACUUM ANALYZE");
}

/** Changes one memory in a hundred, which is halfway to the next vacuum. An index cannot answer alone for their pages. */
export async function wear(client) {
  await client.query(`UPDATE "Memory" SET usefulness = usefulness * 1.01 WHERE id < '029'`);
}

async function withoutIndexes(client, load) {
  const { rows } = await client.query(
    `SELECT indexname, indexdef FROM pg_indexes WHERE tablename = ANY($1) AND indexname NOT LIKE '%pkey'`,
    [BULK_TABLES],
  );
  for (const { indexname } of rows) await client.query(`DROP INDEX "${indexname}"`);
  // Leaves out the checks of foreign keys and the stamp, and keeps the tallies.
  await client.query(
    `SET session_replication_role = replica; ALTER TABLE "Memory" ENABLE ALWAYS TRIGGER tally_inserted`,
  );
  await load();
  await client.query(`RESET session_replication_role; ALTER TABLE "Memory" ENABLE TRIGGER tally_inserted`);
  for (const { indexdef } of rows) await client.query(indexdef);
}

/** Made-up words, of which a few are common and most are rare. */
const vocabulary = Array.from({ length: WORDS }, (_, n) =>
  [n % 20, Math.floor(n / 20) % 20, Math.floor(n / 400)].map((at, n) => "bcdfghjklmnpqrstvwxz"[at] + "aeo"[n]).join(""),
).join("");

const words = (count) =>
  `concat_ws(' ', ${Array(count).fill(`convert_from(substr(vocabulary, 1 + 6 * floor(${WORDS} * random() * random())::int, 6), 'UTF8')`)})`;

/** Most are from the last 91 days, so that a day's worth has expired and waits for the purge. The rest are older, and were renewed. */
function insertBatch({ first, last, count, repositories, patterns }) {
  return `
    WITH drawn AS MATERIALIZED (
      SELECT n, n::float8 / ${count} AS progress, random() < 0.1 AS personal, random() AS fate, random() AS luck,
             floor(${repositories} * random() ^ 1.75)::int AS place, floor(${TEAM} * random() ^ 2.7)::int AS teammate,
             floor(${PEOPLE} * random() ^ 1.5)::int AS person, floor(${patterns} * random())::int AS pattern,
             ${words(14)} AS text, ${words(10)} AS reason
      FROM generate_series(${first}, ${last}) n, (SELECT '${vocabulary}'::bytea AS vocabulary) v),
    shaped AS MATERIALIZED (
      SELECT d.*, overlay(overlay(md5(d.n::text) PLACING '4' FROM 13) PLACING '8' FROM 17)::uuid::text AS id,
             CASE WHEN NOT personal THEN p.id END AS "repositoryId", p."enterpriseId",
             CASE WHEN personal THEN (SELECT "ownerId" FROM place WHERE n = 0) ELSE p."ownerId" END AS "accountId",
             CASE WHEN personal THEN person WHEN d.n % 8 > 0 THEN (place * 37 + teammate * 11) % ${PEOPLE} END AS author,
             (CASE WHEN fate < 0.86 THEN 'active' WHEN fate < 0.94 THEN 'suggested' WHEN fate < 0.97 THEN 'hidden'
                   ELSE 'superseded' END)::"MemoryState" AS state,
             (CASE WHEN personal OR luck < 0.1 THEN 'unanchored' WHEN luck < 0.75 THEN 'verified' WHEN luck < 0.87 THEN 'edited'
                   WHEN luck < 0.95 THEN 'stale' WHEN luck < 0.99 THEN 'pending' ELSE 'unknown' END)::"Verdict" AS verdict,
             now() - interval '1 day' * CASE WHEN progress < 0.2 THEN 365 - 274 * progress / 0.2 ELSE 91 * (1 - progress) / 0.8 END AS created,
             now() + interval '1 day' * (90 - 91 * CASE WHEN progress < 0.2 THEN random() ELSE (1 - progress) / 0.8 END) AS expires
      FROM drawn d JOIN place p ON p.n = d.place ORDER BY d.n),
    memories AS (
      INSERT INTO "Memory" (id, scope, state, "repositoryId", "authorId", text, subject, reason, "statementKey", citations, placements,
        verification, withheld, "watchKeys", usefulness, "sourceAgent", "writtenBy", "billingType", "billingId", "createdAt", "expiresAt")
      SELECT id, (CASE WHEN personal THEN 'user' ELSE 'repository' END)::"MemoryScope", state, "repositoryId", ${FIRST_PERSON} + author,
             text, subject, reason, encode(sha256(id::bytea), 'hex'),
             CASE verdict WHEN 'unanchored' THEN jsonb_build_array(jsonb_build_object('type', 'text', 'text', reason)) ELSE citations END,
             CASE verdict WHEN 'unanchored' THEN '[null]' ELSE placements END, verdict, verdict IN ('stale', 'pending'),
             CASE verdict WHEN 'unanchored' THEN '{}' ELSE "watchKeys" END, 2 ^ (12 * progress - 50) * (1 + fate),
             CASE WHEN s.n % 50 = 0 THEN 'codex' ELSE 'agent' END,
             coalesce('user:' || ${FIRST_PERSON} + author, 'machine'), 'organization', "accountId", created, expires
      FROM shaped s JOIN pattern p ON p.n = s.pattern),
    votes AS (
      INSERT INTO "Vote" ("memoryId", voter, up, "castAt")
      SELECT id, coalesce('user:' || ${FIRST_PERSON} + author, 'machine'), true, created FROM shaped
      UNION ALL SELECT id, 'user:' || ${FIRST_PERSON + PEOPLE} + person, state <> 'hidden', expires - interval '90 days' FROM shaped
      WHERE NOT personal AND (progress < 0.2 OR state = 'hidden')),
    activities AS (
      INSERT INTO "Activity" ("repositoryId", "memoryId", cause, "actorLogin", details, "createdAt")
      SELECT "repositoryId", id, 'stored', 'person-' || author, '{}', created FROM shaped WHERE NOT personal AND progress > 0.2)
    INSERT INTO "AuditEntry" (action, "actorId", "actorLogin", target, details, "enterpriseId", "accountId", "repositoryId", "userId", "createdAt")
    SELECT action, ${FIRST_PERSON} + author, coalesce('person-' || author, 'machine'), id, details::jsonb, "enterpriseId", "accountId",
           "repositoryId", CASE WHEN personal THEN ${FIRST_PERSON} + author END, created
    FROM shaped JOIN (VALUES ('memory.created', 1, '{}'), ('memory.edited', 7, '{"fields": ["fact"]}'), ('memory.approved', 23, '{}'),
      ('policy.changed', 1999, '{"setting": "learning", "from": true, "to": false}')) kinds (action, one_in, details) ON n % one_in = 0
    ORDER BY n`;
}
