-- AlterTable
ALTER TABLE "Memory" ADD COLUMN     "recheckDue" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "modelRecheckDay" DATE,
ADD COLUMN     "modelRechecks" INTEGER NOT NULL DEFAULT 0;

-- Stored facts get their claims from their anchors' commits, when they are next verified.
UPDATE "Memory" SET "verdictDue" = true WHERE cardinality("watchKeys") > 0;

CREATE INDEX "Memory_recheckDue_idx" ON "Memory" ("repositoryId", usefulness DESC, id DESC) WHERE "recheckDue";
