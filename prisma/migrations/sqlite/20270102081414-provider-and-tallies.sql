-- AlterTable
ALTER TABLE "User" ADD COLUMN "providerId" TEXT;
ALTER TABLE "User" ADD COLUMN "signInDueAt" DATETIME;

-- CreateTable
CREATE TABLE "DecisionTally" (
    "span" INTEGER NOT NULL,
    "measure" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    PRIMARY KEY ("span", "measure", "start", "key")
);

-- CreateTable
CREATE TABLE "TallyMark" (
    "chain" TEXT NOT NULL PRIMARY KEY,
    "seq" INTEGER NOT NULL
);

-- CreateIndex
CREATE UNIQUE INDEX "User_providerId_key" ON "User"("providerId");
