-- AlterTable
ALTER TABLE "Machine" ADD COLUMN     "recordsMissing" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "recordsReceived" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "spool" TEXT;
