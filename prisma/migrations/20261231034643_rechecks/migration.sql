-- AlterTable
ALTER TABLE "Memory" ADD COLUMN     "recheckDue" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "modelRecheckDay" DATE,
ADD COLUMN     "modelRechecks" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "verifierVersion" INTEGER NOT NULL DEFAULT 0;

CREATE INDEX "Memory_recheckDue_idx" ON "Memory" ("repositoryId", usefulness DESC, id DESC) WHERE "recheckDue";
