import { operations } from "../_lib/runtime.ts";
import { BulkDelete } from "../_shared-settings/bulk-delete.tsx";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { ExportPanel } from "../_shared-settings/export-panel.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";

export const ABOUT_EXPORT = "An export is a JSON Lines file that only you can download, for two hours.";
export const ABOUT_DELETE = "A delete first shows who and how many it affects, and cannot be undone.";
export const EXPORT_AND_DELETE = `${ABOUT_EXPORT} ${ABOUT_DELETE}`;

export async function exportAndDelete({ actor, entity }: EntityVisit) {
  const exports = await operations().listExports(actor, entity);
  const owners = entity.type === "enterprise" ? "this enterprise and its organizations own" : "this organization owns";
  const kinds = [
    [
      "facts",
      "Facts",
      `Those of every repository in this ${entity.type}. For one person's, go to Facts and filter by author.`,
    ],
    [
      "preferences",
      "Preferences",
      `All that ${owners}. A delete takes members' notes too, which only they can read or export. For one person's, go to Members' preferences.`,
    ],
  ] as const;
  const panels = kinds.map(([kind, title, description]) => (
    <Section key={kind} id={kind} title={title} description={description}>
      <ExportPanel scope={entity} kind={kind} initial={exports} />
      <BulkDelete scope={entity} kind={kind} label={`Delete all ${kind}`} />
    </Section>
  ));
  return (
    <>
      <p className="box bg-subtle px-4 py-3">{EXPORT_AND_DELETE}</p>
      {panels}
    </>
  );
}
