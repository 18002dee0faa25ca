import { BulkDelete } from "../_admin/bulk-delete.tsx";
import { ExportPanel } from "../_admin/export-panel.tsx";
import { Section } from "../_admin/settings-shell.tsx";
import { operations } from "../_lib/runtime.ts";
import type { EntityVisit } from "./section.ts";

export async function exportAndDelete({ actor, entity }: EntityVisit) {
  const exports = await operations().listExports(actor, entity);
  const owners = entity.type === "enterprise" ? "this enterprise and its organizations own" : "this organization owns";
  const kinds = [
    ["facts", "Facts", `Those of every repository in this ${entity.type}.`],
    ["preferences", "Preferences", `All that ${owners}. For one person's, go to Members' preferences.`],
  ] as const;
  return kinds.map(([kind, title, description]) => (
    <Section key={kind} id={kind} title={title} description={description}>
      <ExportPanel scope={entity} kind={kind} initial={exports} />
      <BulkDelete scope={entity} kind={kind} label={`Delete all ${kind}`} />
    </Section>
  ));
}
