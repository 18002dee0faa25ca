-- CreateTable
CREATE TABLE "RetiredStatement" (
    "keyedHash" TEXT NOT NULL,
    "memoryId" TEXT NOT NULL,
    "rejected" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "RetiredStatement_pkey" PRIMARY KEY ("keyedHash","memoryId")
);

-- CreateIndex
CREATE INDEX "RetiredStatement_memoryId_idx" ON "RetiredStatement"("memoryId");
