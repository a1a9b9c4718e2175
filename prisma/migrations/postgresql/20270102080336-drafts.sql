-- CreateTable
CREATE TABLE "Draft" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "closedBy" TEXT,
    "version" INTEGER,
    "risks" TEXT,

    CONSTRAINT "Draft_pkey" PRIMARY KEY ("id")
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
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "DraftRevision_pkey" PRIMARY KEY ("draftId","number")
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
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "DocumentChange_pkey" PRIMARY KEY ("kind","name","version")
);

-- CreateIndex
CREATE INDEX "Draft_state_id_idx" ON "Draft"("state", "id");

-- CreateIndex
CREATE INDEX "Draft_createdBy_state_idx" ON "Draft"("createdBy", "state");

-- CreateIndex
CREATE INDEX "DocumentChange_draftId_idx" ON "DocumentChange"("draftId");

-- AddForeignKey
ALTER TABLE "DraftRevision" ADD CONSTRAINT "DraftRevision_draftId_fkey" FOREIGN KEY ("draftId") REFERENCES "Draft"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
