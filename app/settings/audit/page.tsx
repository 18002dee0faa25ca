import type { SearchParams } from "@/app/_lib/links.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";
import { AuditLog } from "@/app/_shared-settings/audit-log.tsx";
import { Section } from "@/app/_shared-settings/settings-shell.tsx";

export const metadata = { title: "Your audit log" };

export default async function AuditPage({ searchParams }: { searchParams: SearchParams }) {
  const { actor } = await requireViewer("/settings/audit");
  return (
    <Section
      title="Audit log"
      description="What you and your agents changed, and what others did to your preferences. It holds no memory's text."
    >
      <AuditLog scope={{ type: "user" }} actor={actor} path="/settings/audit" searchParams={searchParams} />
    </Section>
  );
}
