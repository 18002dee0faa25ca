-- CreateEnum
CREATE TYPE "PeopleList" AS ENUM ('members', 'enterpriseOwners');

-- CreateTable
CREATE TABLE "LastKnownPeople" (
    "accountId" BIGINT NOT NULL,
    "list" "PeopleList" NOT NULL,
    "userIds" BIGINT[],

    CONSTRAINT "LastKnownPeople_pkey" PRIMARY KEY ("accountId","list")
);

-- AddForeignKey
ALTER TABLE "LastKnownPeople" ADD CONSTRAINT "LastKnownPeople_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;
