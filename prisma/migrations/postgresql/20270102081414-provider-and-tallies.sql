-- AlterTable
ALTER TABLE "User" ADD COLUMN     "providerId" TEXT,
ADD COLUMN     "signInDueAt" TIMESTAMP(3);

-- CreateTable
CREATE TABLE "DecisionTally" (
    "span" INTEGER NOT NULL,
    "measure" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "DecisionTally_pkey" PRIMARY KEY ("span","measure","start","key")
);

-- CreateTable
CREATE TABLE "TallyMark" (
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,

    CONSTRAINT "TallyMark_pkey" PRIMARY KEY ("chain")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_providerId_key" ON "User"("providerId");
