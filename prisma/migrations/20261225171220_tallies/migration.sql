-- Writers take this table before the audit log. So does this, or it could deadlock with a server that is still running.
LOCK TABLE "Memory" IN ACCESS EXCLUSIVE MODE;

-- CreateEnum
CREATE TYPE "Milestone" AS ENUM ('creation', 'expiry');

-- DropIndex
DROP INDEX "AuditEntry_accountId_id_idx";

-- DropIndex
DROP INDEX "AuditEntry_actorId_id_idx";

-- DropIndex
DROP INDEX "AuditEntry_enterpriseId_id_idx";

-- DropIndex
DROP INDEX "AuditEntry_repositoryId_id_idx";

-- DropIndex
DROP INDEX "AuditEntry_userId_id_idx";

-- CreateTable
CREATE TABLE "VerdictTally" (
    "repositoryId" BIGINT NOT NULL,
    "state" "MemoryState" NOT NULL,
    "verification" "Verdict" NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "VerdictTally_pkey" PRIMARY KEY ("repositoryId","state","verification")
);

-- CreateTable
CREATE TABLE "AuthorTally" (
    "repositoryId" BIGINT NOT NULL,
    "authorId" BIGINT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "AuthorTally_pkey" PRIMARY KEY ("repositoryId","authorId")
);

-- CreateTable
CREATE TABLE "WeekTally" (
    "repositoryId" BIGINT NOT NULL,
    "milestone" "Milestone" NOT NULL,
    "week" INTEGER NOT NULL,
    "mon" INTEGER NOT NULL,
    "tue" INTEGER NOT NULL,
    "wed" INTEGER NOT NULL,
    "thu" INTEGER NOT NULL,
    "fri" INTEGER NOT NULL,
    "sat" INTEGER NOT NULL,
    "sun" INTEGER NOT NULL,

    CONSTRAINT "WeekTally_pkey" PRIMARY KEY ("repositoryId","milestone","week")
);

-- CreateTable
CREATE TABLE "PreferenceTally" (
    "authorId" BIGINT NOT NULL,
    "billingType" "EntityType" NOT NULL,
    "billingId" BIGINT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "PreferenceTally_pkey" PRIMARY KEY ("authorId","billingType","billingId")
);

-- CreateIndex
CREATE INDEX "PreferenceTally_billingType_billingId_idx" ON "PreferenceTally"("billingType", "billingId");

-- CreateIndex
CREATE INDEX "Activity_createdAt_idx" ON "Activity"("createdAt");

-- CreateIndex
CREATE INDEX "AuditEntry_enterpriseId_createdAt_id_idx" ON "AuditEntry"("enterpriseId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_accountId_createdAt_id_idx" ON "AuditEntry"("accountId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_repositoryId_createdAt_id_idx" ON "AuditEntry"("repositoryId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_actorId_createdAt_id_idx" ON "AuditEntry"("actorId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_userId_createdAt_id_idx" ON "AuditEntry"("userId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Memory_tallied_idx" ON "Memory"("repositoryId", "expiresAt", "createdAt", "authorId", "state", "verification");

-- Prisma's schema cannot express these indexes, and leaves them alone.
CREATE INDEX "Memory_tallied_preferences_idx" ON "Memory" ("expiresAt", "billingType", "billingId", "authorId") WHERE scope = 'user';
CREATE INDEX "User_lower_login_idx" ON "User" (lower(login));
CREATE INDEX "AuditEntry_actor_idx" ON "AuditEntry" (lower("actorLogin"), "createdAt", id);
-- Most entries are of this one action, so it needs no index to be found, and a store does not pay for one.
CREATE INDEX "AuditEntry_action_idx" ON "AuditEntry" (action, "createdAt", id) WHERE action <> 'memory.created';

-- An index answers alone only for pages that were vacuumed since their last change. The default waits for a fifth of the table.
ALTER TABLE "Memory" SET (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_insert_scale_factor = 0.02);

-- Room on each page lets a count change without a new index entry.
ALTER TABLE "VerdictTally" SET (fillfactor = 85);
ALTER TABLE "AuthorTally" SET (fillfactor = 85);
ALTER TABLE "WeekTally" SET (fillfactor = 85);
ALTER TABLE "PreferenceTally" SET (fillfactor = 85);

CREATE FUNCTION day_of(moment timestamptz) RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT (moment AT TIME ZONE 'UTC')::date - DATE '1970-01-01'
$$;

-- From 0 for Monday. Day 0 was a Thursday.
CREATE FUNCTION weekday_of(day int) RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT (day % 7 + 10) % 7
$$;

-- Memories that the tallies cannot tell apart, and how many more of them there are now.
CREATE TYPE tally_change AS (
  "repositoryId" bigint, "authorId" bigint, state "MemoryState", verification "Verdict",
  "billingType" "EntityType", "billingId" bigint, created int, expires int, change int);

-- Planning these anew for each array would cost more than running them.
CREATE FUNCTION apply_to_tallies(changes tally_change[]) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  has_facts boolean;
  has_preferences boolean;
  repositories bigint[];
  people bigint[];
BEGIN
  SELECT bool_or("repositoryId" IS NOT NULL), bool_or("repositoryId" IS NULL),
         array_agg("repositoryId") FILTER (WHERE change < 0 AND "repositoryId" IS NOT NULL),
         array_agg("authorId") FILTER (WHERE change < 0 AND "repositoryId" IS NULL)
  INTO has_facts, has_preferences, repositories, people FROM unnest(changes);

  IF has_facts THEN
    INSERT INTO "VerdictTally" AS t
    SELECT "repositoryId", state, verification, sum(change) FROM unnest(changes) WHERE "repositoryId" IS NOT NULL
    GROUP BY 1, 2, 3 HAVING sum(change) <> 0
    ON CONFLICT ("repositoryId", state, verification) DO UPDATE SET count = t.count + excluded.count;
    IF FOUND AND repositories IS NOT NULL THEN
      DELETE FROM "VerdictTally" WHERE "repositoryId" = ANY(repositories) AND count = 0;
    END IF;

    INSERT INTO "AuthorTally" AS t
    SELECT "repositoryId", "authorId", sum(change) FROM unnest(changes) WHERE "repositoryId" IS NOT NULL
    GROUP BY 1, 2 HAVING sum(change) <> 0
    ON CONFLICT ("repositoryId", "authorId") DO UPDATE SET count = t.count + excluded.count;
    IF FOUND AND repositories IS NOT NULL THEN
      DELETE FROM "AuthorTally" WHERE "repositoryId" = ANY(repositories) AND count = 0;
    END IF;

    INSERT INTO "WeekTally" AS t
    SELECT "repositoryId", milestone, day - weekday,
           sum(change * (weekday = 0)::int), sum(change * (weekday = 1)::int), sum(change * (weekday = 2)::int),
           sum(change * (weekday = 3)::int), sum(change * (weekday = 4)::int), sum(change * (weekday = 5)::int),
           sum(change * (weekday = 6)::int)
    FROM (
      SELECT "repositoryId", milestone, day, weekday_of(day) AS weekday, sum(change)::int AS change
      FROM unnest(changes), LATERAL (VALUES ('creation'::"Milestone", created), ('expiry', expires)) dates (milestone, day)
      WHERE "repositoryId" IS NOT NULL AND state = 'active' GROUP BY 1, 2, 3 HAVING sum(change) <> 0) days
    GROUP BY 1, 2, 3
    ON CONFLICT ("repositoryId", milestone, week) DO UPDATE SET
      mon = t.mon + excluded.mon, tue = t.tue + excluded.tue, wed = t.wed + excluded.wed, thu = t.thu + excluded.thu,
      fri = t.fri + excluded.fri, sat = t.sat + excluded.sat, sun = t.sun + excluded.sun;
    IF FOUND AND repositories IS NOT NULL THEN
      DELETE FROM "WeekTally" WHERE "repositoryId" = ANY(repositories) AND mon + tue + wed + thu + fri + sat + sun = 0;
    END IF;
  END IF;

  IF has_preferences THEN
    INSERT INTO "PreferenceTally" AS t
    SELECT "authorId", "billingType", "billingId", sum(change) FROM unnest(changes) WHERE "repositoryId" IS NULL
    GROUP BY 1, 2, 3 HAVING sum(change) <> 0
    ON CONFLICT ("authorId", "billingType", "billingId") DO UPDATE SET count = t.count + excluded.count;
    IF FOUND AND people IS NOT NULL THEN
      DELETE FROM "PreferenceTally" WHERE "authorId" = ANY(people) AND count = 0;
    END IF;
  END IF;
END $$;

-- The usual store adds one fact. With nothing to group, that costs a fraction of the general way.
CREATE FUNCTION tally_new_fact(fact tally_change) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  kind "Milestone";
  day int;
  weekday int;
BEGIN
  INSERT INTO "VerdictTally" AS t VALUES (fact."repositoryId", fact.state, fact.verification, 1)
  ON CONFLICT ("repositoryId", state, verification) DO UPDATE SET count = t.count + 1;
  INSERT INTO "AuthorTally" AS t VALUES (fact."repositoryId", fact."authorId", 1)
  ON CONFLICT ("repositoryId", "authorId") DO UPDATE SET count = t.count + 1;
  IF fact.state <> 'active' THEN
    RETURN;
  END IF;
  FOREACH kind IN ARRAY '{creation, expiry}'::"Milestone"[] LOOP
    day := CASE kind WHEN 'creation' THEN fact.created ELSE fact.expires END;
    weekday := weekday_of(day);
    INSERT INTO "WeekTally" AS t
    VALUES (fact."repositoryId", kind, day - weekday, (weekday = 0)::int, (weekday = 1)::int, (weekday = 2)::int,
            (weekday = 3)::int, (weekday = 4)::int, (weekday = 5)::int, (weekday = 6)::int)
    ON CONFLICT ("repositoryId", milestone, week) DO UPDATE SET
      mon = t.mon + excluded.mon, tue = t.tue + excluded.tue, wed = t.wed + excluded.wed, thu = t.thu + excluded.thu,
      fri = t.fri + excluded.fri, sat = t.sat + excluded.sat, sun = t.sun + excluded.sun;
  END LOOP;
END $$;

-- Once for each statement, so that one over many memories writes each tally once.
CREATE FUNCTION tally_memories() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changes tally_change[];
BEGIN
  IF TG_OP = 'INSERT' THEN
    changes := ARRAY(
      SELECT ("repositoryId", coalesce("authorId", 0), state, verification, "billingType", "billingId",
              day_of("createdAt"), day_of("expiresAt"), 1)::tally_change FROM new_rows);
  ELSIF TG_OP = 'DELETE' THEN
    changes := ARRAY(
      SELECT ("repositoryId", coalesce("authorId", 0), state, verification, "billingType", "billingId",
              day_of("createdAt"), day_of("expiresAt"), -1)::tally_change FROM old_rows);
  ELSE
    changes := ARRAY(
      SELECT ("repositoryId", coalesce("authorId", 0), state, verification, "billingType", "billingId",
              day_of("createdAt"), day_of("expiresAt"), sum(change))::tally_change
      FROM (SELECT *, 1 AS change FROM new_rows UNION ALL SELECT *, -1 FROM old_rows) both_sides
      GROUP BY "repositoryId", "authorId", state, verification, "billingType", "billingId", day_of("createdAt"), day_of("expiresAt")
      HAVING sum(change) <> 0);
  END IF;
  IF TG_OP = 'INSERT' AND cardinality(changes) = 1 AND (changes[1])."repositoryId" IS NOT NULL THEN
    PERFORM tally_new_fact(changes[1]);
  ELSIF cardinality(changes) > 0 THEN
    PERFORM apply_to_tallies(changes);
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER tally_inserted AFTER INSERT ON "Memory" REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION tally_memories();
CREATE TRIGGER tally_updated AFTER UPDATE ON "Memory" REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION tally_memories();
CREATE TRIGGER tally_deleted AFTER DELETE ON "Memory" REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION tally_memories();

-- One repository or person at a time, since an array holds 1 GB at most. Writers wait until this commits.
DO $$
DECLARE
  changes tally_change[];
BEGIN
  FOR changes IN
    SELECT array_agg(("repositoryId", coalesce("authorId", 0), state, verification, "billingType", "billingId",
                      day_of("createdAt"), day_of("expiresAt"), 1)::tally_change)
    FROM "Memory" GROUP BY "repositoryId", CASE WHEN "repositoryId" IS NULL THEN "authorId" END
  LOOP
    PERFORM apply_to_tallies(changes);
  END LOOP;
END $$;
