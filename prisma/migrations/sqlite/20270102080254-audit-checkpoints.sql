-- AlterTable
ALTER TABLE "AuditRecord" ADD COLUMN "seal" TEXT;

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
CREATE TABLE "JobLease" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "holder" TEXT NOT NULL,
    "until" DATETIME NOT NULL
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_SigningKey" (
    "purpose" TEXT NOT NULL,
    "generation" INTEGER NOT NULL,
    "sealedPrivateKey" TEXT NOT NULL,
    "endorsement" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("purpose", "generation")
);
INSERT INTO "new_SigningKey" ("createdAt", "endorsement", "generation", "purpose", "sealedPrivateKey") SELECT "createdAt", "endorsement", "generation", "purpose", "sealedPrivateKey" FROM "SigningKey";
DROP TABLE "SigningKey";
ALTER TABLE "new_SigningKey" RENAME TO "SigningKey";
CREATE TABLE "new_Workspace" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "epoch" INTEGER NOT NULL DEFAULT 1,
    "configVersion" INTEGER NOT NULL DEFAULT 0,
    "identityVersion" INTEGER NOT NULL DEFAULT 0,
    "restoring" BOOLEAN NOT NULL DEFAULT false,
    "sealedVaultKey" TEXT NOT NULL
);
INSERT INTO "new_Workspace" ("configVersion", "epoch", "id", "identityVersion", "sealedVaultKey") SELECT "configVersion", "epoch", "id", "identityVersion", "sealedVaultKey" FROM "Workspace";
DROP TABLE "Workspace";
ALTER TABLE "new_Workspace" RENAME TO "Workspace";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
