-- AlterTable
ALTER TABLE "Machine" ADD COLUMN     "enrolledBy" TEXT,
ADD COLUMN     "ledger" TEXT;
-- Which numbers were missing is not known, only how many: they count as lost.
UPDATE "Machine" SET "ledger" = '{"runs":[[0,' || ("recordsReceived" + "recordsMissing") || ']],"through":0,"lost":' || "recordsMissing" || '}';
ALTER TABLE "Machine" DROP COLUMN "recordsReceived";

-- AlterTable
ALTER TABLE "Session" ADD COLUMN     "endNumber" INTEGER;

-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN     "sessionsEnded" INTEGER NOT NULL DEFAULT 0;

-- CreateIndex
CREATE INDEX "Session_endNumber_idx" ON "Session"("endNumber");
