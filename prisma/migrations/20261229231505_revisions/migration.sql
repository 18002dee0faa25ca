-- AlterTable
ALTER TABLE "Memory" ADD COLUMN     "earlierWordingOf" TEXT,
ADD COLUMN     "edits" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "pendingEdit" JSONB,
ADD COLUMN     "restatedAt" TIMESTAMPTZ(3),
ADD COLUMN     "stateBeforeSecret" "MemoryState";

-- AlterTable
ALTER TABLE "Note" ADD COLUMN     "approvedPath" TEXT,
ADD COLUMN     "approvedText" TEXT;

-- CreateTable
CREATE TABLE "MemoryScan" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "version" INTEGER NOT NULL,

    CONSTRAINT "MemoryScan_pkey" PRIMARY KEY ("id")
);
-- A suggestion that was edited cannot be approved by a comment that names no revision.
UPDATE "Memory" SET "edits" = 1
WHERE state = 'suggested' AND id IN (SELECT "memoryId" FROM "Activity" WHERE cause = 'edited');

-- Prisma's schema cannot express partial indexes, and leaves them alone.
CREATE INDEX "Memory_pendingEdit_idx" ON "Memory" ("repositoryId") WHERE "pendingEdit" IS NOT NULL;
CREATE INDEX "Memory_earlierWordingOf_idx" ON "Memory" ("earlierWordingOf") WHERE "earlierWordingOf" IS NOT NULL;
CREATE INDEX "Memory_secret_idx" ON "Memory" ("repositoryId") WHERE "stateBeforeSecret" IS NOT NULL;
