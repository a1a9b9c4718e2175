-- CreateTable
CREATE TABLE "Approval" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "class" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "liveKey" TEXT,
    "digest" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "sponsor" TEXT,
    "session" TEXT,
    "machine" TEXT,
    "harness" TEXT,
    "source" TEXT NOT NULL,
    "tool" TEXT,
    "target" TEXT NOT NULL,
    "rule" TEXT,
    "pools" TEXT NOT NULL,
    "context" TEXT NOT NULL,
    "summary" TEXT,
    "useSeconds" INTEGER,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "decidedAt" TIMESTAMP(3),
    "decidedBy" TEXT,
    "reason" TEXT,
    "withdrawnBy" TEXT,
    "grantExpiresAt" TIMESTAMP(3),
    "consumedAt" TIMESTAMP(3),
    "consumedBy" TEXT,
    "consumedIn" TEXT,
    "dueAt" TIMESTAMP(3),
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApprovalCall" (
    "ref" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "ApprovalCall_pkey" PRIMARY KEY ("ref")
);

-- CreateTable
CREATE TABLE "ApprovalSeat" (
    "ref" TEXT NOT NULL,
    "seat" TEXT NOT NULL,

    CONSTRAINT "ApprovalSeat_pkey" PRIMARY KEY ("ref","seat")
);

-- CreateTable
CREATE TABLE "ApprovalVote" (
    "ref" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "reason" TEXT,
    "pools" TEXT NOT NULL,
    "signed" BOOLEAN NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "ApprovalVote_pkey" PRIMARY KEY ("ref","user")
);

-- CreateIndex
CREATE UNIQUE INDEX "Approval_liveKey_key" ON "Approval"("liveKey");

-- CreateIndex
CREATE UNIQUE INDEX "Approval_consumedIn_key" ON "Approval"("consumedIn");

-- CreateIndex
CREATE INDEX "Approval_user_state_idx" ON "Approval"("user", "state");

-- CreateIndex
CREATE INDEX "Approval_state_id_idx" ON "Approval"("state", "id");

-- CreateIndex
CREATE INDEX "Approval_digest_idx" ON "Approval"("digest");

-- CreateIndex
CREATE INDEX "Approval_dueAt_idx" ON "Approval"("dueAt");

-- CreateIndex
CREATE INDEX "Approval_endedAt_idx" ON "Approval"("endedAt");

-- CreateIndex
CREATE INDEX "ApprovalSeat_seat_idx" ON "ApprovalSeat"("seat");

-- AddForeignKey
ALTER TABLE "ApprovalCall" ADD CONSTRAINT "ApprovalCall_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApprovalSeat" ADD CONSTRAINT "ApprovalSeat_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApprovalVote" ADD CONSTRAINT "ApprovalVote_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;
