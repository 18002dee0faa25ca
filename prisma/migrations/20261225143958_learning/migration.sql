-- CreateEnum
CREATE TYPE "LessonKind" AS ENUM ('review', 'instructions', 'contributing', 'commands', 'history');

-- CreateEnum
CREATE TYPE "RemarkState" AS ENUM ('waiting', 'passed', 'taught', 'deleted');

-- CreateEnum
CREATE TYPE "PullOutcome" AS ENUM ('open', 'merged', 'abandoned');

-- CreateEnum
CREATE TYPE "BackfillState" AS ENUM ('running', 'done', 'failed');

-- AlterTable
ALTER TABLE "Account" ADD COLUMN     "modelAllowed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "learningEnabled" BOOLEAN NOT NULL DEFAULT true;

-- CreateTable
CREATE TABLE "Lesson" (
    "memoryId" TEXT NOT NULL,
    "repositoryId" BIGINT NOT NULL,
    "kind" "LessonKind" NOT NULL,
    "keys" TEXT[],
    "confidence" DOUBLE PRECISION NOT NULL,
    "standing" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Lesson_pkey" PRIMARY KEY ("memoryId")
);

-- CreateTable
CREATE TABLE "Remark" (
    "repositoryId" BIGINT NOT NULL,
    "kind" "CommentKind" NOT NULL,
    "commentId" BIGINT NOT NULL,
    "pullNumber" INTEGER NOT NULL,
    "authorId" BIGINT NOT NULL,
    "state" "RemarkState" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "revisedAt" TIMESTAMPTZ(3) NOT NULL,
    "sealedComment" BYTEA,
    "score" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "place" JSONB,
    "linesChanged" BOOLEAN,
    "outcome" "PullOutcome" NOT NULL DEFAULT 'open',
    "byModel" BOOLEAN NOT NULL DEFAULT false,
    "memoryId" TEXT,

    CONSTRAINT "Remark_pkey" PRIMARY KEY ("repositoryId","kind","commentId")
);

-- CreateTable
CREATE TABLE "Reading" (
    "repositoryId" BIGINT NOT NULL,
    "queued" BOOLEAN NOT NULL DEFAULT false,
    "commit" TEXT,
    "readerVersion" INTEGER NOT NULL DEFAULT 0,
    "historyDueAt" TIMESTAMPTZ(3),

    CONSTRAINT "Reading_pkey" PRIMARY KEY ("repositoryId")
);

-- CreateTable
CREATE TABLE "Backfill" (
    "repositoryId" BIGINT NOT NULL,
    "runId" TEXT NOT NULL,
    "state" "BackfillState" NOT NULL DEFAULT 'running',
    "wanted" INTEGER NOT NULL,
    "nextPage" INTEGER DEFAULT 1,
    "pullNumbers" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "done" INTEGER NOT NULL DEFAULT 0,
    "suggested" INTEGER NOT NULL DEFAULT 0,
    "pausedUntil" TIMESTAMPTZ(3),
    "startedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Backfill_pkey" PRIMARY KEY ("repositoryId")
);

-- CreateTable
CREATE TABLE "Activity" (
    "id" BIGSERIAL NOT NULL,
    "repositoryId" BIGINT NOT NULL,
    "memoryId" TEXT,
    "cause" TEXT NOT NULL,
    "actorLogin" TEXT,
    "details" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Activity_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelChoice" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "provider" TEXT NOT NULL,
    "baseUrl" TEXT NOT NULL,
    "sealedKey" BYTEA,
    "model" TEXT NOT NULL,
    "chosenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ModelChoice_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Lesson_repositoryId_kind_idx" ON "Lesson"("repositoryId", "kind");

-- CreateIndex
CREATE INDEX "Remark_repositoryId_pullNumber_idx" ON "Remark"("repositoryId", "pullNumber");

-- CreateIndex
CREATE INDEX "Remark_memoryId_idx" ON "Remark"("memoryId");

-- CreateIndex
CREATE INDEX "Activity_repositoryId_id_idx" ON "Activity"("repositoryId", "id");

-- CreateIndex
CREATE INDEX "Activity_memoryId_idx" ON "Activity"("memoryId");

-- AddForeignKey
ALTER TABLE "Lesson" ADD CONSTRAINT "Lesson_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Remark" ADD CONSTRAINT "Remark_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Reading" ADD CONSTRAINT "Reading_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Backfill" ADD CONSTRAINT "Backfill_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Activity" ADD CONSTRAINT "Activity_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;
