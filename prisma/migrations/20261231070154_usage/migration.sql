-- AlterTable
ALTER TABLE "Memory" ADD COLUMN     "deliveryWeight" DOUBLE PRECISION NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "PullCheck" ADD COLUMN     "warned" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Vote" ADD COLUMN     "earlierWeight" DOUBLE PRECISION NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "MemoryUsage" (
    "memoryId" TEXT NOT NULL,
    "deliveries" INTEGER NOT NULL,
    "lastDeliveredAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MemoryUsage_pkey" PRIMARY KEY ("memoryId")
);

-- CreateTable
CREATE TABLE "UsageCount" (
    "memoryId" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "moment" TEXT NOT NULL,
    "client" TEXT NOT NULL,
    "deliveries" INTEGER NOT NULL,

    CONSTRAINT "UsageCount_pkey" PRIMARY KEY ("memoryId","day","moment","client")
);

-- CreateTable
CREATE TABLE "RepositoryUsage" (
    "repositoryId" BIGINT NOT NULL,
    "day" INTEGER NOT NULL,
    "recalls" INTEGER NOT NULL,
    "deliveries" INTEGER NOT NULL,
    "withheld" INTEGER NOT NULL,
    "warnedPulls" INTEGER NOT NULL,
    "answeredRechecks" INTEGER NOT NULL,

    CONSTRAINT "RepositoryUsage_pkey" PRIMARY KEY ("repositoryId","day")
);

-- CreateIndex
CREATE INDEX "UsageCount_day_idx" ON "UsageCount"("day");

-- AddForeignKey
ALTER TABLE "MemoryUsage" ADD CONSTRAINT "MemoryUsage_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UsageCount" ADD CONSTRAINT "UsageCount_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RepositoryUsage" ADD CONSTRAINT "RepositoryUsage_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE CASCADE ON UPDATE CASCADE;
