import { ArrowLeftIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { MemorySource } from "../_components/memory-source.tsx";
import { Label } from "../_components/notices.tsx";
import { Pager } from "../_components/pager.tsx";
import { StoredText } from "../_components/stored-text.tsx";
import { formatDate, plural, stateNames } from "../_lib/format.ts";
import { operations } from "../_lib/runtime.ts";
import { BulkDelete } from "../_shared-settings/bulk-delete.tsx";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";
import { ExportPanel } from "../_shared-settings/export-panel.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { DeletePreference } from "./delete-preference.tsx";
import { EXPORT_AND_DELETE } from "./export-and-delete.tsx";

export async function onePersonsPreferences({ actor, entity, path }: EntityVisit, user: string, cursor?: string) {
  const { items, nextCursor } = await operations().listOwned(actor, entity, "preferences", { user, cursor });
  const exports = await operations().listExports(actor, entity);
  const { notes } = await operations().previewDeletion(actor, entity, "preferences", { user });
  return (
    <>
      <Section title={`Preferences of ${user}`} description={`Only those that belong to this ${entity.type}.`}>
        <Link className="link flex w-fit items-center gap-1" href={path}>
          <ArrowLeftIcon />
          All people
        </Link>
        {items.length > 0 ? (
          <ul aria-label="Preferences" className="box divide-y">
            {items.map((preference) => (
              <PreferenceRow key={preference.id} preference={preference} />
            ))}
          </ul>
        ) : (
          <p className="box px-4 py-8 text-center text-muted">
            {user} has no {cursor && "more "}preferences here.
          </p>
        )}
        <Pager label="Pages of preferences" path={path} query={{ user, cursor }} nextCursor={nextCursor} />
        {notes > 0 && (
          <p className="text-muted">
            {user} has {plural(notes, "note")} here, which only they can read or export.
          </p>
        )}
      </Section>
      <Section title="Export and delete" description={EXPORT_AND_DELETE}>
        <ExportPanel key={`export ${user}`} scope={entity} kind="preferences" user={user} initial={exports} />
        <BulkDelete
          key={`delete ${user}`}
          scope={entity}
          kind="preferences"
          user={user}
          label={`Delete all their preferences${notes > 0 ? " and notes" : ""}`}
        />
      </Section>
    </>
  );
}

function PreferenceRow({ preference }: { preference: MemoryView }) {
  const { id, fact, subject, state, citations, source, billingEntity, expiresAt } = preference;
  const quotes = new Set(citations.flatMap((citation) => (citation.type === "text" ? citation.text : [])));
  return (
    <li className="flex items-start gap-4 px-4 py-3">
      <div className="flex min-w-0 grow flex-col gap-1">
        <p className="font-semibold">
          <StoredText text={fact} />
        </p>
        {[...quotes].map((quote) => (
          <blockquote key={quote} className="border-l-2 pl-2 text-muted">
            <StoredText text={quote} />
          </blockquote>
        ))}
        <div className="wrap-anywhere flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
          {state !== "active" && <Label>{stateNames[state]}</Label>}
          {subject && <Label>{subject}</Label>}
          <EntityLabel entity={billingEntity} />
          <span>
            <MemorySource source={source} />
          </span>
          <span>Expires {formatDate(expiresAt)}</span>
        </div>
      </div>
      <DeletePreference id={id} text={fact} isReplacement={preference.replaces.length > 0} />
    </li>
  );
}
