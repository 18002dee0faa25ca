-- AlterTable
ALTER TABLE "User" ADD COLUMN     "notesVersion" INTEGER NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL,
    "userId" BIGINT NOT NULL,
    "billingType" "EntityType" NOT NULL,
    "billingId" BIGINT NOT NULL,
    "repositoryId" BIGINT NOT NULL,
    "session" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "lines" INTEGER NOT NULL,
    "waiting" BOOLEAN NOT NULL DEFAULT false,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3),

    CONSTRAINT "Note_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Note_billingType_billingId_idx" ON "Note"("billingType", "billingId");

-- CreateIndex
CREATE INDEX "Note_expiresAt_idx" ON "Note"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "Note_place_key" ON "Note"("userId", "billingType", "billingId", "repositoryId", "session", "path");

-- AddForeignKey
ALTER TABLE "Note" ADD CONSTRAINT "Note_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
