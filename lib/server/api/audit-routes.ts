import { auditRequest } from "../../domain/admin-requests.ts";
import { pageOf } from "../../domain/responses.ts";
import { auditView } from "../../operations/admin/list-audit.ts";
import { route } from "./route.ts";
import { allScopes } from "./scopes.ts";

export const auditRoutes = allScopes.map(({ title, path, keyOf }) =>
  route(`GET ${path}/audit`, `list${title}Audit`, "Read the audit log, newest first", {
    query: auditRequest,
    response: pageOf(auditView).meta({ id: "AuditEntries" }),
    handle: (operations, input) => operations.listAudit(input.actor, keyOf(input), input.query),
  }),
);
