import { ProblemPage } from "../_components/problem-page.tsx";
import { load } from "../_lib/attempt.ts";
import type { SearchParams } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { AuditLog } from "../_shared-settings/audit-log.tsx";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";
import { Section, SettingsShell } from "../_shared-settings/settings-shell.tsx";
import { checkAccess } from "./check-access.tsx";
import { entityPath } from "./entity-path.ts";
import { exportAndDelete } from "./export-and-delete.tsx";
import { membersPreferences } from "./members-preferences.tsx";
import { overview } from "./overview.tsx";
import { policy } from "./policy.tsx";
import { type ConsoleSection, type EntityVisit, findSection, linksTo, openSection, sectionPath } from "./section.ts";

const sections: ConsoleSection<EntityVisit>[] = [
  { slug: "", label: "Overview", render: overview },
  { slug: "policy", label: "Policy", render: policy },
  { slug: "access", label: "Check access", render: checkAccess },
  { slug: "preferences", label: "Members' preferences", render: membersPreferences },
  { slug: "data", label: "Export and delete", render: exportAndDelete },
  { slug: "audit", label: "Audit log", render: auditLog },
];

async function auditLog({ entity, actor, path, searchParams }: EntityVisit) {
  return (
    <Section title="Audit log">
      <AuditLog scope={entity} actor={actor} path={path} searchParams={searchParams} />
    </Section>
  );
}

export function consoleTitle(name: string, segments: string[] | undefined): string {
  return `${findSection(sections, segments)?.label ?? "Not found"} · ${name}`;
}

interface EntityConsoleProps {
  asked: EntityVisit["entity"];
  segments: string[] | undefined;
  searchParams: SearchParams;
}

/** Every page of an organization's or enterprise's console. Not a layout, which Next does not re-render on navigation. */
export async function EntityConsole({ asked, segments, searchParams }: EntityConsoleProps) {
  const { section, visit } = await openSection(sections, entityPath(asked), segments, searchParams);
  async function render() {
    const { organizations, ...entity } = await operations().describeEntity(visit.actor, asked);
    const base = entityPath(entity);
    return (
      <SettingsShell
        title={<EntityLabel entity={{ type: entity.type, login: entity.name }} />}
        links={linksTo(base, sections)}
      >
        {await section.render({ ...visit, path: sectionPath(base, section.slug), entity, organizations })}
      </SettingsShell>
    );
  }
  const { value: page, problem } = await load(render());
  return problem ? <ProblemPage problem={problem} plainPath={visit.path} /> : page;
}
