-- CreateEnum
CREATE TYPE "EntityType" AS ENUM ('user', 'organization', 'enterprise');

-- CreateEnum
CREATE TYPE "PreferencesPolicy" AS ENUM ('delegate', 'enabled', 'disabled');

-- CreateEnum
CREATE TYPE "FactsPolicy" AS ENUM ('all', 'selected', 'none');

-- CreateEnum
CREATE TYPE "CheckConclusion" AS ENUM ('neutral', 'failure');

-- CreateEnum
CREATE TYPE "MemoryScope" AS ENUM ('repository', 'user');

-- CreateEnum
CREATE TYPE "MemoryState" AS ENUM ('suggested', 'active', 'hidden', 'superseded');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('unanchored', 'unknown', 'verified', 'pending', 'stale', 'edited');

-- CreateEnum
CREATE TYPE "DeliveryState" AS ENUM ('waiting', 'handled', 'failed');

-- CreateEnum
CREATE TYPE "CommentKind" AS ENUM ('review_comment', 'review', 'issue_comment');

-- CreateEnum
CREATE TYPE "ExportState" AS ENUM ('running', 'ready', 'failed');

-- CreateTable
CREATE TABLE "Enterprise" (
    "id" BIGINT NOT NULL,
    "slug" TEXT NOT NULL,
    "preferencesPolicy" "PreferencesPolicy" NOT NULL DEFAULT 'delegate',
    "factsPolicy" "FactsPolicy" NOT NULL DEFAULT 'all',
    "retentionDays" INTEGER,
    "ownsPreferences" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Enterprise_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" BIGINT NOT NULL,
    "login" TEXT NOT NULL,
    "type" "EntityType" NOT NULL,
    "installationId" BIGINT,
    "accessVersion" INTEGER NOT NULL DEFAULT 0,
    "enterpriseId" BIGINT,
    "enterpriseConfirmed" BOOLEAN NOT NULL DEFAULT false,
    "selectedByEnterprise" BOOLEAN NOT NULL DEFAULT false,
    "preferencesEnabled" BOOLEAN NOT NULL DEFAULT false,
    "factsPolicy" "FactsPolicy" NOT NULL DEFAULT 'all',
    "retentionDays" INTEGER,
    "sensitivePaths" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Repository" (
    "id" BIGINT NOT NULL,
    "ownerId" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "slug" TEXT,
    "private" BOOLEAN NOT NULL,
    "defaultBranch" TEXT NOT NULL,
    "refsVersion" INTEGER NOT NULL DEFAULT 0,
    "factsVersion" INTEGER NOT NULL DEFAULT 0,
    "factCount" INTEGER NOT NULL DEFAULT 0,
    "removedIn" INTEGER NOT NULL DEFAULT 0,
    "hasReplacements" BOOLEAN NOT NULL DEFAULT false,
    "verifiedCommit" TEXT,
    "verifiedBranch" TEXT,
    "selectedByOwner" BOOLEAN NOT NULL DEFAULT false,
    "factsEnabled" BOOLEAN NOT NULL DEFAULT true,
    "requireApproval" BOOLEAN NOT NULL DEFAULT false,
    "checkConclusion" "CheckConclusion" NOT NULL DEFAULT 'neutral',

    CONSTRAINT "Repository_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" BIGINT NOT NULL,
    "login" TEXT NOT NULL,
    "signedOutAt" TIMESTAMPTZ(3),
    "preferencesVersion" INTEGER NOT NULL DEFAULT 0,
    "preferencesEnabled" BOOLEAN NOT NULL DEFAULT true,
    "factsEnabled" BOOLEAN NOT NULL DEFAULT true,
    "requireApproval" BOOLEAN NOT NULL DEFAULT false,
    "defaultBillingType" "EntityType",
    "defaultBillingId" BIGINT,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Memory" (
    "id" TEXT NOT NULL,
    "scope" "MemoryScope" NOT NULL,
    "state" "MemoryState" NOT NULL DEFAULT 'active',
    "repositoryId" BIGINT,
    "authorId" BIGINT,
    "text" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "globs" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "statementKey" TEXT NOT NULL,
    "citations" JSONB NOT NULL,
    "placements" JSONB NOT NULL,
    "verification" "Verdict" NOT NULL,
    "withheld" BOOLEAN NOT NULL,
    "verdictDue" BOOLEAN NOT NULL DEFAULT false,
    "watchKeys" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "usefulness" DOUBLE PRECISION NOT NULL,
    "sourceAgent" TEXT,
    "sourceModel" TEXT,
    "sourceUrl" TEXT,
    "origins" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "writtenBy" TEXT NOT NULL,
    "billingType" "EntityType" NOT NULL,
    "billingId" BIGINT NOT NULL,
    "replacesIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "changedIn" INTEGER NOT NULL DEFAULT 0,
    "version" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Memory_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Vote" (
    "memoryId" TEXT NOT NULL,
    "voter" TEXT NOT NULL,
    "up" BOOLEAN NOT NULL,
    "castAt" TIMESTAMPTZ(3) NOT NULL,
    "downsSinceUpvote" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Vote_pkey" PRIMARY KEY ("memoryId","voter")
);

-- CreateTable
CREATE TABLE "Wording" (
    "id" BIGSERIAL NOT NULL,
    "memoryId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "replacedBy" TEXT NOT NULL,
    "replacedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Wording_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Tombstone" (
    "keyedHash" TEXT NOT NULL,
    "deletedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Tombstone_pkey" PRIMARY KEY ("keyedHash")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "userId" BIGINT,
    "repositoryId" BIGINT,
    "readOnly" BOOLEAN NOT NULL,
    "surface" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "event" TEXT NOT NULL,
    "state" "DeliveryState" NOT NULL DEFAULT 'waiting',
    "sealedBody" BYTEA,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Command" (
    "repositoryId" BIGINT NOT NULL,
    "kind" "CommentKind" NOT NULL,
    "commentId" BIGINT NOT NULL,
    "pullNumber" INTEGER NOT NULL,
    "threadId" BIGINT,
    "revisedAt" TIMESTAMPTZ(3) NOT NULL,
    "bodyHash" TEXT NOT NULL,
    "previousBodyHash" TEXT,
    "spent" BOOLEAN NOT NULL DEFAULT false,
    "memoryId" TEXT,
    "sealedReply" BYTEA,
    "replyAttempted" BOOLEAN NOT NULL DEFAULT false,
    "replyId" BIGINT,

    CONSTRAINT "Command_pkey" PRIMARY KEY ("repositoryId","kind","commentId")
);

-- CreateTable
CREATE TABLE "PullCheck" (
    "repositoryId" BIGINT NOT NULL,
    "pullNumber" INTEGER NOT NULL,
    "headCommit" TEXT NOT NULL,
    "watched" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "requests" INTEGER NOT NULL,

    CONSTRAINT "PullCheck_pkey" PRIMARY KEY ("repositoryId","pullNumber")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" BIGSERIAL NOT NULL,
    "action" TEXT NOT NULL,
    "actorId" BIGINT,
    "actorLogin" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "details" JSONB NOT NULL,
    "enterpriseId" BIGINT,
    "accountId" BIGINT,
    "repositoryId" BIGINT,
    "userId" BIGINT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Export" (
    "id" TEXT NOT NULL,
    "requesterId" BIGINT NOT NULL,
    "scopeType" TEXT NOT NULL,
    "scopeId" BIGINT NOT NULL,
    "kind" "MemoryScope" NOT NULL,
    "authorId" BIGINT,
    "authorLogin" TEXT,
    "state" "ExportState" NOT NULL DEFAULT 'running',
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Export_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ExportBatch" (
    "exportId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "memoryIds" TEXT[],

    CONSTRAINT "ExportBatch_pkey" PRIMARY KEY ("exportId","position")
);

-- CreateTable
CREATE TABLE "Login" (
    "challenge" TEXT NOT NULL,
    "userId" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Login_pkey" PRIMARY KEY ("challenge")
);

-- CreateIndex
CREATE INDEX "Enterprise_slug_idx" ON "Enterprise"("slug");

-- CreateIndex
CREATE UNIQUE INDEX "Account_installationId_key" ON "Account"("installationId");

-- CreateIndex
CREATE INDEX "Account_enterpriseId_idx" ON "Account"("enterpriseId");

-- CreateIndex
CREATE UNIQUE INDEX "Repository_slug_key" ON "Repository"("slug");

-- CreateIndex
CREATE INDEX "Repository_ownerId_idx" ON "Repository"("ownerId");

-- CreateIndex
CREATE INDEX "User_login_idx" ON "User"("login");

-- CreateIndex
CREATE INDEX "Memory_repositoryId_state_withheld_usefulness_id_idx" ON "Memory"("repositoryId", "state", "withheld", "usefulness" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "Memory_repositoryId_verdictDue_idx" ON "Memory"("repositoryId", "verdictDue");

-- CreateIndex
CREATE INDEX "Memory_watchKeys_idx" ON "Memory" USING GIN ("watchKeys");

-- CreateIndex
CREATE INDEX "Memory_authorId_scope_idx" ON "Memory"("authorId", "scope");

-- CreateIndex
CREATE INDEX "Memory_scope_billingType_billingId_id_idx" ON "Memory"("scope", "billingType", "billingId", "id");

-- CreateIndex
CREATE INDEX "Memory_repositoryId_changedIn_id_idx" ON "Memory"("repositoryId", "changedIn", "id");

-- CreateIndex
CREATE INDEX "Memory_expiresAt_idx" ON "Memory"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "Memory_repositoryId_statementKey_key" ON "Memory"("repositoryId", "statementKey");

-- CreateIndex
CREATE INDEX "Wording_memoryId_idx" ON "Wording"("memoryId");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "Token_userId_idx" ON "Token"("userId");

-- CreateIndex
CREATE INDEX "Token_repositoryId_idx" ON "Token"("repositoryId");

-- CreateIndex
CREATE INDEX "Delivery_receivedAt_idx" ON "Delivery"("receivedAt");

-- CreateIndex
CREATE INDEX "Command_memoryId_idx" ON "Command"("memoryId");

-- CreateIndex
CREATE INDEX "PullCheck_repositoryId_headCommit_idx" ON "PullCheck"("repositoryId", "headCommit");

-- CreateIndex
CREATE INDEX "PullCheck_watched_idx" ON "PullCheck" USING GIN ("watched");

-- CreateIndex
CREATE INDEX "AuditEntry_enterpriseId_id_idx" ON "AuditEntry"("enterpriseId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_accountId_id_idx" ON "AuditEntry"("accountId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_repositoryId_id_idx" ON "AuditEntry"("repositoryId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_actorId_id_idx" ON "AuditEntry"("actorId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_userId_id_idx" ON "AuditEntry"("userId", "id");

-- CreateIndex
CREATE INDEX "Export_scopeType_scopeId_createdAt_idx" ON "Export"("scopeType", "scopeId", "createdAt");

-- CreateIndex
CREATE INDEX "Export_expiresAt_idx" ON "Export"("expiresAt");

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_enterpriseId_fkey" FOREIGN KEY ("enterpriseId") REFERENCES "Enterprise"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Repository" ADD CONSTRAINT "Repository_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Memory" ADD CONSTRAINT "Memory_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Memory" ADD CONSTRAINT "Memory_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Vote" ADD CONSTRAINT "Vote_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Wording" ADD CONSTRAINT "Wording_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Command" ADD CONSTRAINT "Command_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Command" ADD CONSTRAINT "Command_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PullCheck" ADD CONSTRAINT "PullCheck_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ExportBatch" ADD CONSTRAINT "ExportBatch_exportId_fkey" FOREIGN KEY ("exportId") REFERENCES "Export"("id") ON DELETE CASCADE ON UPDATE CASCADE;
