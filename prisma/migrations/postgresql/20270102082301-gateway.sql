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
