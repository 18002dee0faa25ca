-- Servers keep policy and facts in memory, stamped with versions. Triggers raise those, so that no write can forget to.

CREATE FUNCTION stamp_memory() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW."changedIn" := coalesce(
    (SELECT "factsVersion" FROM "Repository" WHERE id = NEW."repositoryId"),
    (SELECT "preferencesVersion" FROM "User" WHERE id = NEW."authorId"));
  RETURN NEW;
END $$;

CREATE TRIGGER stamp_memory BEFORE INSERT OR UPDATE ON "Memory" FOR EACH ROW EXECUTE FUNCTION stamp_memory();

CREATE FUNCTION stamp_account() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW."accessVersion" := OLD."accessVersion" + 1;
  RETURN NEW;
END $$;

CREATE TRIGGER stamp_account BEFORE UPDATE ON "Account" FOR EACH ROW
  WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION stamp_account();

CREATE FUNCTION stamp_enterprise() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "Account" SET "accessVersion" = "accessVersion" + 1 WHERE "enterpriseId" = NEW.id;
  RETURN NEW;
END $$;

CREATE TRIGGER stamp_enterprise AFTER UPDATE ON "Enterprise" FOR EACH ROW
  WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION stamp_enterprise();

-- Prisma's schema cannot express partial indexes, and leaves them alone.
CREATE INDEX "Memory_replacements_idx" ON "Memory" ("repositoryId") WHERE "replacesIds" <> '{}';
CREATE INDEX "Memory_waiting_idx" ON "Memory" ("writtenBy") WHERE state = 'suggested';
