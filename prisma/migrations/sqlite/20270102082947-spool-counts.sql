-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Machine" (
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
INSERT INTO "new_Machine" ("credentialDigest", "enrolledAt", "id", "lastSeenAt", "name", "platform", "revokedAt", "user") SELECT "credentialDigest", "enrolledAt", "id", "lastSeenAt", "name", "platform", "revokedAt", "user" FROM "Machine";
DROP TABLE "Machine";
ALTER TABLE "new_Machine" RENAME TO "Machine";
CREATE UNIQUE INDEX "Machine_credentialDigest_key" ON "Machine"("credentialDigest");
CREATE INDEX "Machine_user_idx" ON "Machine"("user");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
