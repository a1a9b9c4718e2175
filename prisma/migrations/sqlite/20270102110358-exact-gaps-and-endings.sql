-- AlterTable
ALTER TABLE "Session" ADD COLUMN "endNumber" INTEGER;

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Machine" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "user" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" TEXT NOT NULL,
    "credentialDigest" TEXT NOT NULL,
    "enrolledBy" TEXT,
    "enrolledAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" DATETIME,
    "revokedAt" DATETIME,
    "spool" TEXT,
    "ledger" TEXT,
    "recordsMissing" INTEGER NOT NULL DEFAULT 0
);
-- Which numbers were missing is not known, only how many: they count as lost.
INSERT INTO "new_Machine" ("ledger", "credentialDigest", "enrolledAt", "id", "lastSeenAt", "name", "platform", "recordsMissing", "revokedAt", "spool", "user") SELECT '{"runs":[[0,' || ("recordsReceived" + "recordsMissing") || ']],"through":0,"lost":' || "recordsMissing" || '}', "credentialDigest", "enrolledAt", "id", "lastSeenAt", "name", "platform", "recordsMissing", "revokedAt", "spool", "user" FROM "Machine";
DROP TABLE "Machine";
ALTER TABLE "new_Machine" RENAME TO "Machine";
CREATE UNIQUE INDEX "Machine_credentialDigest_key" ON "Machine"("credentialDigest");
CREATE INDEX "Machine_user_idx" ON "Machine"("user");
CREATE TABLE "new_Workspace" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "epoch" INTEGER NOT NULL DEFAULT 1,
    "configVersion" INTEGER NOT NULL DEFAULT 0,
    "identityVersion" INTEGER NOT NULL DEFAULT 0,
    "sessionsEnded" INTEGER NOT NULL DEFAULT 0,
    "restoring" BOOLEAN NOT NULL DEFAULT false,
    "sealedVaultKey" TEXT NOT NULL
);
INSERT INTO "new_Workspace" ("configVersion", "epoch", "id", "identityVersion", "restoring", "sealedVaultKey") SELECT "configVersion", "epoch", "id", "identityVersion", "restoring", "sealedVaultKey" FROM "Workspace";
DROP TABLE "Workspace";
ALTER TABLE "new_Workspace" RENAME TO "Workspace";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Session_endNumber_idx" ON "Session"("endNumber");
