-- AlterTable
ALTER TABLE "AuditRecord" ADD COLUMN     "seal" TEXT;

-- AlterTable
ALTER TABLE "SigningKey" DROP COLUMN "publicKey";

-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN     "restoring" BOOLEAN NOT NULL DEFAULT false;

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
CREATE TABLE "JobLease" (
    "name" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "until" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "JobLease_pkey" PRIMARY KEY ("name")
);
