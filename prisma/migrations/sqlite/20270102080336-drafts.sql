-- CreateTable
CREATE TABLE "Draft" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "closedBy" TEXT,
    "version" INTEGER,
    "risks" TEXT
);

-- CreateTable
CREATE TABLE "DraftRevision" (
    "draftId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "sponsor" TEXT,
    "source" TEXT NOT NULL,
    "note" TEXT,
    "text" TEXT NOT NULL,
    "removals" TEXT NOT NULL,
    "bases" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("draftId", "number"),
    CONSTRAINT "DraftRevision_draftId_fkey" FOREIGN KEY ("draftId") REFERENCES "Draft" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "DocumentChange" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "before" TEXT,
    "after" TEXT,
    "draftId" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" DATETIME NOT NULL,

    PRIMARY KEY ("kind", "name", "version")
);

-- CreateIndex
CREATE INDEX "Draft_state_id_idx" ON "Draft"("state", "id");

-- CreateIndex
CREATE INDEX "Draft_createdBy_state_idx" ON "Draft"("createdBy", "state");

-- CreateIndex
CREATE INDEX "DocumentChange_draftId_idx" ON "DocumentChange"("draftId");
