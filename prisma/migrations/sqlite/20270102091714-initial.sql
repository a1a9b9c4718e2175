-- CreateTable
CREATE TABLE "Approval" (
    "id" TEXT NOT NULL PRIMARY KEY,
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
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "decidedAt" DATETIME,
    "decidedBy" TEXT,
    "reason" TEXT,
    "withdrawnBy" TEXT,
    "grantExpiresAt" DATETIME,
    "consumedAt" DATETIME,
    "consumedBy" TEXT,
    "consumedIn" TEXT,
    "dueAt" DATETIME,
    "endedAt" DATETIME
);

-- CreateTable
CREATE TABLE "ApprovalCall" (
    "ref" TEXT NOT NULL PRIMARY KEY,
    "sealed" TEXT NOT NULL,
    CONSTRAINT "ApprovalCall_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ApprovalSeat" (
    "ref" TEXT NOT NULL,
    "seat" TEXT NOT NULL,

    PRIMARY KEY ("ref", "seat"),
    CONSTRAINT "ApprovalSeat_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ApprovalVote" (
    "ref" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "reason" TEXT,
    "pools" TEXT NOT NULL,
    "signed" BOOLEAN NOT NULL,
    "at" DATETIME NOT NULL,

    PRIMARY KEY ("ref", "user"),
    CONSTRAINT "ApprovalVote_ref_fkey" FOREIGN KEY ("ref") REFERENCES "Approval" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AuditRecord" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "at" DATETIME NOT NULL,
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
    "seal" TEXT
);

-- CreateTable
CREATE TABLE "AuditCheckpoint" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "signed" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "AuditSinkCursor" (
    "chain" TEXT NOT NULL PRIMARY KEY,
    "seq" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "ModelRun" (
    "session" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "program" TEXT NOT NULL,
    "tokenDigest" TEXT NOT NULL,
    "limitNanos" BIGINT,
    "onExceed" TEXT NOT NULL,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME NOT NULL,
    "endedAt" DATETIME
);

-- CreateTable
CREATE TABLE "ModelReservation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "at" DATETIME NOT NULL,
    "user" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" BIGINT NOT NULL,
    "outputTokens" BIGINT NOT NULL,
    "nanos" BIGINT,
    "seenAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "at" DATETIME NOT NULL,
    "user" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" BIGINT NOT NULL,
    "cacheReadTokens" BIGINT NOT NULL,
    "cacheWriteTokens" BIGINT NOT NULL,
    "outputTokens" BIGINT NOT NULL,
    "nanos" BIGINT,
    "basis" TEXT NOT NULL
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

    PRIMARY KEY ("scope", "subject", "span")
);

-- CreateTable
CREATE TABLE "BudgetRaise" (
    "ref" TEXT NOT NULL PRIMARY KEY,
    "account" TEXT NOT NULL,
    "amount" BIGINT NOT NULL,
    "state" TEXT NOT NULL,
    "settledAt" DATETIME
);

-- CreateTable
CREATE TABLE "Device" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,
    "credentialId" TEXT,
    "counter" BIGINT NOT NULL DEFAULT 0,
    "transports" TEXT NOT NULL DEFAULT '[]',
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "admittedAt" DATETIME,
    "lastUsedAt" DATETIME,
    "revokedAt" DATETIME
);

-- CreateTable
CREATE TABLE "DeviceChallenge" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL
);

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

-- CreateTable
CREATE TABLE "FlowExecution" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "flow" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "position" INTEGER NOT NULL DEFAULT 0,
    "stepCount" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "ref" TEXT,
    "sealedPlan" TEXT NOT NULL,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME
);

-- CreateTable
CREATE TABLE "FlowStepRun" (
    "executionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "ref" TEXT,
    "message" TEXT,
    "sealedResult" TEXT,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,

    PRIMARY KEY ("executionId", "position"),
    CONSTRAINT "FlowStepRun_executionId_fkey" FOREIGN KEY ("executionId") REFERENCES "FlowExecution" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Secret" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "sealed" TEXT NOT NULL,
    "holder" TEXT,
    "destination" TEXT,
    "updatedBy" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "UserSecret" (
    "user" TEXT NOT NULL,
    "app" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "destination" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("user", "app", "name")
);

-- CreateTable
CREATE TABLE "AppCatalog" (
    "app" TEXT NOT NULL PRIMARY KEY,
    "revision" TEXT NOT NULL,
    "value" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "CallContinuation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "fingerprint" TEXT NOT NULL,
    "ref" TEXT,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "User" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "type" TEXT NOT NULL,
    "agencyMode" TEXT NOT NULL,
    "sponsor" TEXT,
    "swarmId" TEXT,
    "email" TEXT,
    "consoleRole" TEXT,
    "passwordHash" TEXT,
    "providerId" TEXT,
    "signInDueAt" DATETIME,
    "lastSignInAt" DATETIME,
    "disabledAt" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "UserRole" (
    "user" TEXT NOT NULL,
    "role" TEXT NOT NULL,

    PRIMARY KEY ("user", "role"),
    CONSTRAINT "UserRole_user_fkey" FOREIGN KEY ("user") REFERENCES "User" ("name") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "label" TEXT,
    "limited" BOOLEAN NOT NULL DEFAULT false,
    "createdBy" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME NOT NULL,
    "revokedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Pairing" (
    "code" TEXT NOT NULL PRIMARY KEY,
    "secretDigest" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "limited" BOOLEAN NOT NULL,
    "user" TEXT,
    "confirmedBy" TEXT,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "SignInFailure" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "count" INTEGER NOT NULL,
    "lastAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "OutboxMessage" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "channel" TEXT NOT NULL,
    "user" TEXT,
    "address" TEXT,
    "notice" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,
    "createdAt" DATETIME NOT NULL,
    "dueAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "PushSubscription" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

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

-- CreateTable
CREATE TABLE "Machine" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" TEXT NOT NULL,
    "credentialDigest" TEXT NOT NULL,
    "enrolledAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" DATETIME,
    "revokedAt" DATETIME,
    "spool" TEXT,
    "recordsReceived" INTEGER NOT NULL DEFAULT 0,
    "recordsMissing" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "machine" TEXT,
    "token" TEXT,
    "harness" TEXT,
    "attestation" TEXT NOT NULL,
    "workspace" TEXT,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    "revokedAt" DATETIME,
    "revokedReason" TEXT
);

-- CreateTable
CREATE TABLE "TranscriptTurn" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "session" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "speaker" TEXT NOT NULL,
    "sealed" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Workspace" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "epoch" INTEGER NOT NULL DEFAULT 1,
    "configVersion" INTEGER NOT NULL DEFAULT 0,
    "identityVersion" INTEGER NOT NULL DEFAULT 0,
    "restoring" BOOLEAN NOT NULL DEFAULT false,
    "sealedVaultKey" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Document" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "updatedBy" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("kind", "name")
);

-- CreateTable
CREATE TABLE "SigningKey" (
    "purpose" TEXT NOT NULL,
    "generation" INTEGER NOT NULL,
    "sealedPrivateKey" TEXT NOT NULL,
    "endorsement" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("purpose", "generation")
);

-- CreateTable
CREATE TABLE "JobLease" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "holder" TEXT NOT NULL,
    "until" DATETIME NOT NULL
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
