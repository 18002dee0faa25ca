-- Writers take this table before the audit log. So does this, or it could deadlock with a server that is still running.
CREATE INDEX "Memory_createdAt_id_idx" ON "Memory"("createdAt", "id");

CREATE INDEX "Memory_sourceAgent_idx" ON "Memory"("sourceAgent");

ALTER TABLE "AuditEntry" ADD COLUMN "shownOnlyIn" TEXT;
