-- CreateTable
CREATE TABLE "TranscriptTurn" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "session" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "speaker" TEXT NOT NULL,
    "sealed" TEXT NOT NULL
);

-- CreateIndex
CREATE INDEX "TranscriptTurn_session_id_idx" ON "TranscriptTurn"("session", "id");

-- CreateIndex
CREATE INDEX "TranscriptTurn_at_idx" ON "TranscriptTurn"("at");
