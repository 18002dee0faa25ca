-- CreateTable
CREATE TABLE "PullCheck" (
    "repositoryId" BIGINT NOT NULL,
    "pullNumber" INTEGER NOT NULL,
    "headCommit" TEXT NOT NULL,
    "watched" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "requests" INTEGER NOT NULL,

    CONSTRAINT "PullCheck_pkey" PRIMARY KEY ("repositoryId","pullNumber")
);

-- CreateIndex
CREATE INDEX "PullCheck_repositoryId_headCommit_idx" ON "PullCheck"("repositoryId", "headCommit");

-- CreateIndex
CREATE INDEX "PullCheck_watched_idx" ON "PullCheck" USING GIN ("watched");

-- AddForeignKey
ALTER TABLE "PullCheck" ADD CONSTRAINT "PullCheck_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
