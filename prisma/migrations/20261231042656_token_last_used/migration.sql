-- AlterTable
ALTER TABLE "Token" ADD COLUMN     "lastUsedAt" TIMESTAMPTZ(3);
