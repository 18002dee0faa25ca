-- CreateEnum
CREATE TYPE "SetupStep" AS ENUM ('link', 'github', 'finish');

-- CreateTable
CREATE TABLE "GitHubApp" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "appId" INTEGER NOT NULL,
    "url" TEXT NOT NULL,
    "githubUrl" TEXT NOT NULL,
    "githubApiUrl" TEXT NOT NULL,
    "sealedKeys" BYTEA NOT NULL,
    "allowedAccounts" TEXT[],
    "operators" TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GitHubApp_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SetupPass" (
    "hash" TEXT NOT NULL,
    "step" "SetupStep" NOT NULL,
    "choices" JSONB,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SetupPass_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "InheritedKey" (
    "use" TEXT NOT NULL,
    "sealedKey" BYTEA NOT NULL,

    CONSTRAINT "InheritedKey_pkey" PRIMARY KEY ("use")
);

-- CreateTable
CREATE TABLE "FailedJob" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "data" JSONB NOT NULL,
    "attempts" INTEGER NOT NULL,
    "cause" TEXT NOT NULL,
    "givenUp" BOOLEAN NOT NULL,
    "failedAt" TIMESTAMPTZ(3) NOT NULL,
    "retriedAt" TIMESTAMPTZ(3),

    CONSTRAINT "FailedJob_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CatchUp" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "deliveriesSeenUntil" TIMESTAMPTZ(3),
    "reconciledAt" TIMESTAMPTZ(3),
    "progress" JSONB,

    CONSTRAINT "CatchUp_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RequestCount" (
    "tokenId" TEXT NOT NULL,
    "minute" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "RequestCount_pkey" PRIMARY KEY ("minute","tokenId")
);

-- CreateIndex
CREATE INDEX "FailedJob_failedAt_idx" ON "FailedJob"("failedAt");
