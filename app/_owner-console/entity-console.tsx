import { entityPath } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { AuditLog } from "../_shared-settings/audit-log.tsx";
import {
  ConsolePage,
  type ConsoleRoute,
  type ConsoleSection,
  type EntityVisit,
} from "../_shared-settings/console-page.tsx";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { checkAccess } from "./check-access.tsx";
import { exportAndDelete } from "./export-and-delete.tsx";
import { facts } from "./facts.tsx";
import { membersPreferences } from "./members-preferences.tsx";
import { overview } from "./overview.tsx";
import { policy } from "./policy.tsx";

export const sections: ConsoleSection<EntityVisit>[] = [
  { slug: "", label: "Overview", render: overview },
  { slug: "facts", label: "Facts", render: facts },
  { slug: "policy", label: "Policy", render: policy },
  { slug: "access", label: "Check access", render: checkAccess },
  { slug: "preferences", label: "Members' preferences", render: membersPreferences },
  { slug: "data", label: "Export and delete", render: exportAndDelete },
  { slug: "audit", label: "Audit log", render: auditLog },
];

async function auditLog(visit: EntityVisit) {
  return (
    <Section title="Audit log">
      <AuditLog {...visit} scope={visit.entity} />
    </Section>
  );
}

export function EntityConsole({ asked, route }: { asked: EntityVisit["entity"]; route: ConsoleRoute }) {
  async function open(actor: EntityVisit["actor"]) {
    const { organizations, ...entity } = await operations().describeEntity(actor, asked);
    const title = <EntityLabel entity={{ type: entity.type, login: entity.name }} />;
    return { title, subject: { entity, organizations }, base: entityPath(entity) };
  }
  return <ConsolePage route={route} base={entityPath(asked)} sections={sections} open={open} />;
}
