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

-- CreateTable
CREATE TABLE "AuditRecord" (
    "id" TEXT NOT NULL,
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "kind" TEXT NOT NULL,
    "user" TEXT,
    "session" TEXT,
    "machine" TEXT,
    "source" TEXT,
    "tool" TEXT,
    "target" TEXT,
    "effect" TEXT,
    "rule" TEXT,
    "ref" TEXT,
    "details" TEXT,
    "salt" TEXT,
    "detailsDigest" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "seal" TEXT,

    CONSTRAINT "AuditRecord_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditCheckpoint" (
    "id" INTEGER NOT NULL,
    "signed" TEXT NOT NULL,

    CONSTRAINT "AuditCheckpoint_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditSinkCursor" (
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,

    CONSTRAINT "AuditSinkCursor_pkey" PRIMARY KEY ("chain")
);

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
CREATE TABLE "Device" (
    "id" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,
    "credentialId" TEXT,
    "counter" BIGINT NOT NULL DEFAULT 0,
    "transports" TEXT NOT NULL DEFAULT '[]',
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "admittedAt" TIMESTAMP(3),
    "lastUsedAt" TIMESTAMP(3),
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Device_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DeviceChallenge" (
    "id" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "DeviceChallenge_pkey" PRIMARY KEY ("id")
);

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

-- CreateTable
CREATE TABLE "Secret" (
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "holder" TEXT,
    "destination" TEXT,
    "updatedBy" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Secret_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "UserSecret" (
    "user" TEXT NOT NULL,
    "app" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "destination" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "UserSecret_pkey" PRIMARY KEY ("user","app","name")
);

-- CreateTable
CREATE TABLE "AppCatalog" (
    "app" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "AppCatalog_pkey" PRIMARY KEY ("app")
);

-- CreateTable
CREATE TABLE "CallContinuation" (
    "id" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "ref" TEXT,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "CallContinuation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "agencyMode" TEXT NOT NULL,
    "sponsor" TEXT,
    "swarmId" TEXT,
    "email" TEXT,
    "consoleRole" TEXT,
    "passwordHash" TEXT,
    "providerId" TEXT,
    "signInDueAt" TIMESTAMP(3),
    "lastSignInAt" TIMESTAMP(3),
    "disabledAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "User_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "UserRole" (
    "user" TEXT NOT NULL,
    "role" TEXT NOT NULL,

    CONSTRAINT "UserRole_pkey" PRIMARY KEY ("user","role")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "label" TEXT,
    "limited" BOOLEAN NOT NULL DEFAULT false,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Pairing" (
    "code" TEXT NOT NULL,
    "secretDigest" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "limited" BOOLEAN NOT NULL,
    "user" TEXT,
    "confirmedBy" TEXT,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Pairing_pkey" PRIMARY KEY ("code")
);

-- CreateTable
CREATE TABLE "SignInFailure" (
    "name" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "lastAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "SignInFailure_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "OutboxMessage" (
    "id" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "user" TEXT,
    "address" TEXT,
    "notice" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "OutboxMessage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PushSubscription" (
    "id" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "PushSubscription_pkey" PRIMARY KEY ("id")
);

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

-- CreateTable
CREATE TABLE "Machine" (
    "id" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" TEXT NOT NULL,
    "credentialDigest" TEXT NOT NULL,
    "enrolledAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" TIMESTAMP(3),
    "revokedAt" TIMESTAMP(3),
    "spool" TEXT,
    "recordsReceived" INTEGER NOT NULL DEFAULT 0,
    "recordsMissing" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Machine_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "machine" TEXT,
    "token" TEXT,
    "harness" TEXT,
    "attestation" TEXT NOT NULL,
    "workspace" TEXT,
    "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),
    "revokedAt" TIMESTAMP(3),
    "revokedReason" TEXT,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TranscriptTurn" (
    "id" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "speaker" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "TranscriptTurn_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Workspace" (
    "id" INTEGER NOT NULL,
    "epoch" INTEGER NOT NULL DEFAULT 1,
    "configVersion" INTEGER NOT NULL DEFAULT 0,
    "identityVersion" INTEGER NOT NULL DEFAULT 0,
    "restoring" BOOLEAN NOT NULL DEFAULT false,
    "sealedVaultKey" TEXT NOT NULL,

    CONSTRAINT "Workspace_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Document" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "updatedBy" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Document_pkey" PRIMARY KEY ("kind","name")
);

-- CreateTable
CREATE TABLE "SigningKey" (
    "purpose" TEXT NOT NULL,
    "generation" INTEGER NOT NULL,
    "sealedPrivateKey" TEXT NOT NULL,
    "endorsement" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SigningKey_pkey" PRIMARY KEY ("purpose","generation")
);

-- CreateTable
CREATE TABLE "JobLease" (
    "name" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "until" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "JobLease_pkey" PRIMARY KEY ("name")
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

-- CreateIndex
CREATE INDEX "AuditRecord_at_idx" ON "AuditRecord"("at");

-- CreateIndex
CREATE INDEX "AuditRecord_user_at_idx" ON "AuditRecord"("user", "at");

-- CreateIndex
CREATE INDEX "AuditRecord_session_at_idx" ON "AuditRecord"("session", "at");

-- CreateIndex
CREATE INDEX "AuditRecord_kind_effect_at_idx" ON "AuditRecord"("kind", "effect", "at");

-- CreateIndex
CREATE UNIQUE INDEX "AuditRecord_chain_seq_key" ON "AuditRecord"("chain", "seq");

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
CREATE UNIQUE INDEX "Device_credentialId_key" ON "Device"("credentialId");

-- CreateIndex
CREATE INDEX "Device_user_idx" ON "Device"("user");

-- CreateIndex
CREATE INDEX "DeviceChallenge_expiresAt_idx" ON "DeviceChallenge"("expiresAt");

-- CreateIndex
CREATE INDEX "Draft_state_id_idx" ON "Draft"("state", "id");

-- CreateIndex
CREATE INDEX "Draft_createdBy_state_idx" ON "Draft"("createdBy", "state");

-- CreateIndex
CREATE INDEX "DocumentChange_draftId_idx" ON "DocumentChange"("draftId");

-- CreateIndex
CREATE INDEX "FlowExecution_state_idx" ON "FlowExecution"("state");

-- CreateIndex
CREATE INDEX "FlowExecution_ref_idx" ON "FlowExecution"("ref");

-- CreateIndex
CREATE INDEX "FlowExecution_flow_id_idx" ON "FlowExecution"("flow", "id");

-- CreateIndex
CREATE INDEX "FlowExecution_endedAt_idx" ON "FlowExecution"("endedAt");

-- CreateIndex
CREATE UNIQUE INDEX "User_providerId_key" ON "User"("providerId");

-- CreateIndex
CREATE INDEX "User_consoleRole_idx" ON "User"("consoleRole");

-- CreateIndex
CREATE INDEX "User_sponsor_idx" ON "User"("sponsor");

-- CreateIndex
CREATE INDEX "UserRole_role_idx" ON "UserRole"("role");

-- CreateIndex
CREATE UNIQUE INDEX "Token_digest_key" ON "Token"("digest");

-- CreateIndex
CREATE INDEX "Token_user_idx" ON "Token"("user");

-- CreateIndex
CREATE INDEX "Token_expiresAt_idx" ON "Token"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "Pairing_secretDigest_key" ON "Pairing"("secretDigest");

-- CreateIndex
CREATE INDEX "OutboxMessage_channel_dueAt_idx" ON "OutboxMessage"("channel", "dueAt");

-- CreateIndex
CREATE INDEX "PushSubscription_user_idx" ON "PushSubscription"("user");

-- CreateIndex
CREATE UNIQUE INDEX "Machine_credentialDigest_key" ON "Machine"("credentialDigest");

-- CreateIndex
CREATE INDEX "Machine_user_idx" ON "Machine"("user");

-- CreateIndex
CREATE INDEX "Session_user_startedAt_idx" ON "Session"("user", "startedAt");

-- CreateIndex
CREATE INDEX "Session_startedAt_idx" ON "Session"("startedAt");

-- CreateIndex
CREATE INDEX "Session_machine_idx" ON "Session"("machine");

-- CreateIndex
CREATE INDEX "TranscriptTurn_session_id_idx" ON "TranscriptTurn"("session", "id");

-- CreateIndex
CREATE INDEX "TranscriptTurn_at_idx" ON "TranscriptTurn"("at");

-- AddForeignKey
ALTER TABLE "ApprovalCall" ADD CONSTRAINT "ApprovalCall_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApprovalSeat" ADD CONSTRAINT "ApprovalSeat_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApprovalVote" ADD CONSTRAINT "ApprovalVote_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftRevision" ADD CONSTRAINT "DraftRevision_draftId_fkey" FOREIGN KEY ("draftId") REFERENCES "Draft"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FlowStepRun" ADD CONSTRAINT "FlowStepRun_executionId_fkey" FOREIGN KEY ("executionId") REFERENCES "FlowExecution"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UserRole" ADD CONSTRAINT "UserRole_user_fkey" FOREIGN KEY ("user") REFERENCES "User"("name") ON DELETE RESTRICT ON UPDATE CASCADE;
