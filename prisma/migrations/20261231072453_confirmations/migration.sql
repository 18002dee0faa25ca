-- CreateTable
CREATE TABLE "Confirmation" (
    "memoryId" TEXT NOT NULL,
    "kind" "CommentKind" NOT NULL,
    "commentId" BIGINT NOT NULL,

    CONSTRAINT "Confirmation_pkey" PRIMARY KEY ("memoryId","kind","commentId")
);

-- AddForeignKey
ALTER TABLE "Confirmation" ADD CONSTRAINT "Confirmation_memoryId_fkey" FOREIGN KEY ("memoryId") REFERENCES "Memory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A preference that only another billing entity's replaces was always recalled. List it as active too.
WITH RECURSIVE reached(id, "billingType", "billingId") AS (
  SELECT unnest("replacesIds"), "billingType", "billingId" FROM "Memory"
  WHERE scope = 'user' AND "replacesIds" <> '{}' AND state IN ('active', 'superseded')
  UNION SELECT unnest(m."replacesIds"), r."billingType", r."billingId" FROM "Memory" m JOIN reached r USING (id))
UPDATE "Memory" SET state = 'active'
WHERE scope = 'user' AND state = 'superseded' AND id IN (SELECT id FROM reached)
  AND (id, "billingType", "billingId") NOT IN (SELECT id, "billingType", "billingId" FROM reached);
