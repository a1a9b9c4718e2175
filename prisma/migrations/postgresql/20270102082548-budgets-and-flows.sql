-- CreateTable
CREATE TABLE "ModelRun" (
    "session" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "program" TEXT NOT NULL,
    "tokenDigest" TEXT NOT NULL,
    "limitNanos" BIGINT,
    "onExceed" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "ModelRun_pkey" PRIMARY KEY ("session")
);

-- CreateTable
CREATE TABLE "ModelReservation" (
    "id" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "user" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" BIGINT NOT NULL,
    "outputTokens" BIGINT NOT NULL,
    "nanos" BIGINT,
    "seenAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "ModelReservation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "id" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "user" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" BIGINT NOT NULL,
    "cacheReadTokens" BIGINT NOT NULL,
    "cacheWriteTokens" BIGINT NOT NULL,
    "outputTokens" BIGINT NOT NULL,
    "nanos" BIGINT,
    "basis" TEXT NOT NULL,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelSpend" (
    "scope" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "span" TEXT NOT NULL,
    "nanos" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "calls" BIGINT NOT NULL,
    "unpriced" BIGINT NOT NULL,

    CONSTRAINT "ModelSpend_pkey" PRIMARY KEY ("scope","subject","span")
);

-- CreateTable
CREATE TABLE "BudgetRaise" (
    "ref" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "amount" BIGINT NOT NULL,
    "state" TEXT NOT NULL,
    "settledAt" TIMESTAMP(3),

    CONSTRAINT "BudgetRaise_pkey" PRIMARY KEY ("ref")
);

-- CreateTable
CREATE TABLE "FlowExecution" (
    "id" TEXT NOT NULL,
    "flow" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "position" INTEGER NOT NULL DEFAULT 0,
    "stepCount" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "ref" TEXT,
    "sealedPlan" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "FlowExecution_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FlowStepRun" (
    "executionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "ref" TEXT,
    "message" TEXT,
    "sealedResult" TEXT,
    "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "FlowStepRun_pkey" PRIMARY KEY ("executionId","position")
);

-- CreateIndex
CREATE UNIQUE INDEX "ModelRun_tokenDigest_key" ON "ModelRun"("tokenDigest");

-- CreateIndex
CREATE INDEX "ModelCall_at_idx" ON "ModelCall"("at");

-- CreateIndex
CREATE INDEX "ModelCall_user_id_idx" ON "ModelCall"("user", "id");

-- CreateIndex
CREATE INDEX "ModelCall_session_id_idx" ON "ModelCall"("session", "id");

-- CreateIndex
CREATE INDEX "ModelSpend_scope_span_idx" ON "ModelSpend"("scope", "span");

-- CreateIndex
CREATE INDEX "BudgetRaise_account_state_idx" ON "BudgetRaise"("account", "state");

-- CreateIndex
CREATE INDEX "BudgetRaise_state_idx" ON "BudgetRaise"("state");

-- CreateIndex
CREATE INDEX "FlowExecution_state_idx" ON "FlowExecution"("state");

-- CreateIndex
CREATE INDEX "FlowExecution_ref_idx" ON "FlowExecution"("ref");

-- CreateIndex
CREATE INDEX "FlowExecution_flow_id_idx" ON "FlowExecution"("flow", "id");

-- CreateIndex
CREATE INDEX "FlowExecution_endedAt_idx" ON "FlowExecution"("endedAt");

-- AddForeignKey
ALTER TABLE "FlowStepRun" ADD CONSTRAINT "FlowStepRun_executionId_fkey" FOREIGN KEY ("executionId") REFERENCES "FlowExecution"("id") ON DELETE CASCADE ON UPDATE CASCADE;
