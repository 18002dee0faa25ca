-- CreateEnum
CREATE TYPE "TokenScope" AS ENUM ('memory', 'admin');

-- AlterTable
ALTER TABLE "Token" ADD COLUMN     "parentId" TEXT,
ADD COLUMN     "scope" "TokenScope" NOT NULL DEFAULT 'memory';

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "userId" BIGINT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Session_expiresAt_idx" ON "Session"("expiresAt");

-- CreateIndex
CREATE INDEX "Token_parentId_idx" ON "Token"("parentId");
-- A person's existing tokens keep their powers, except those from `ibid login` and those bound to a surface.
UPDATE "Token" SET "scope" = 'admin'
WHERE "userId" IS NOT NULL AND "surface" IS NULL AND "name" NOT LIKE 'ibid login on %';
