-- AlterTable
ALTER TABLE "Reading" ADD COLUMN     "imported" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "leftOut" JSONB NOT NULL DEFAULT '[]';
