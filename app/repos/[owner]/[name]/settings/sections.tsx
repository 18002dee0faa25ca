import { Pager } from "@/app/_components/pager.tsx";
import { readQuery } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { ABOUT_DELETE, ABOUT_EXPORT } from "@/app/_owner-console/export-and-delete.tsx";
import { AuditLog } from "@/app/_shared-settings/audit-log.tsx";
import { BulkDelete } from "@/app/_shared-settings/bulk-delete.tsx";
import type { ConsoleSection, Visit } from "@/app/_shared-settings/console-page.tsx";
import { ExportPanel } from "@/app/_shared-settings/export-panel.tsx";
import { Section } from "@/app/_shared-settings/settings-shell.tsx";
import { Tokens } from "@/app/_shared-settings/tokens.tsx";
import { RepositoryPolicyForm } from "./repository-policy-form.tsx";

interface RepositoryVisit extends Visit {
  scope: { type: "repository"; name: string };
}

export const sections: ConsoleSection<RepositoryVisit>[] = [
  { slug: "", label: "Policy", render: policy },
  { slug: "tokens", label: "Machine tokens", render: machineTokens },
  { slug: "data", label: "Export and delete", render: exportAndDelete },
  { slug: "audit", label: "Audit log", render: auditLog },
];

async function policy({ actor, scope }: RepositoryVisit) {
  return (
    <Section title="Policy" description="A repository can only restrict what its organization and enterprise allow.">
      <RepositoryPolicyForm {...(await operations().inspectRepositoryPolicy(actor, scope.name))} />
    </Section>
  );
}

async function machineTokens({ actor, scope, path, searchParams }: RepositoryVisit) {
  const query = await readQuery(searchParams, "cursor");
  const { items, nextCursor } = await operations().listTokens(actor, scope, query);
  return (
    <Section
      title="Machine tokens"
      description="For CI and agents that act as no person. One reaches this repository's facts only, and never preferences."
    >
      <Tokens holder={scope} tokens={items} />
      <Pager label="Pages of tokens" path={path} query={query} nextCursor={nextCursor} />
    </Section>
  );
}

async function exportAndDelete({ actor, scope }: RepositoryVisit) {
  // Requires admin access. `listExports` alone would also admit writers, who have their own export page.
  await operations().getRepositoryPolicy(actor, scope.name);
  return (
    <>
      <Section title="Export" description={ABOUT_EXPORT}>
        <ExportPanel scope={scope} kind="facts" initial={await operations().listExports(actor, scope)} />
      </Section>
      <Section title="Delete" description={ABOUT_DELETE}>
        <BulkDelete scope={scope} kind="facts" label="Delete all facts" />
      </Section>
    </>
  );
}

async function auditLog({ actor, scope, path, searchParams }: RepositoryVisit) {
  // Requires admin access for the whole page. `AuditLog` would show the error inline.
  await operations().getRepositoryPolicy(actor, scope.name);
  return (
    <Section title="Audit log">
      <AuditLog scope={scope} actor={actor} path={path} searchParams={searchParams} />
    </Section>
  );
}
