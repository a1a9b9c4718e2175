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
    "hash" TEXT NOT NULL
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
CREATE TABLE "Machine" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" TEXT NOT NULL,
    "credentialDigest" TEXT NOT NULL,
    "enrolledAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" DATETIME,
    "revokedAt" DATETIME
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
CREATE TABLE "Workspace" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "epoch" INTEGER NOT NULL DEFAULT 1,
    "configVersion" INTEGER NOT NULL DEFAULT 0,
    "identityVersion" INTEGER NOT NULL DEFAULT 0,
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
    "publicKey" TEXT NOT NULL,
    "sealedPrivateKey" TEXT NOT NULL,
    "endorsement" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("purpose", "generation")
);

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
CREATE UNIQUE INDEX "Machine_credentialDigest_key" ON "Machine"("credentialDigest");

-- CreateIndex
CREATE INDEX "Machine_user_idx" ON "Machine"("user");

-- CreateIndex
CREATE INDEX "Session_user_startedAt_idx" ON "Session"("user", "startedAt");

-- CreateIndex
CREATE INDEX "Session_startedAt_idx" ON "Session"("startedAt");

-- CreateIndex
CREATE INDEX "Session_machine_idx" ON "Session"("machine");
