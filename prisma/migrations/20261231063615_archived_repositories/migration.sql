-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "archived" BOOLEAN NOT NULL DEFAULT false;
