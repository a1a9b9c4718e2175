-- CreateTable
CREATE TABLE "TranscriptTurn" (
    "id" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "speaker" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "TranscriptTurn_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "TranscriptTurn_session_id_idx" ON "TranscriptTurn"("session", "id");

-- CreateIndex
CREATE INDEX "TranscriptTurn_at_idx" ON "TranscriptTurn"("at");
