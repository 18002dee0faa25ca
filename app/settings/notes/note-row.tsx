import type { EntityName } from "@/lib/domain/memory.ts";
import { BRIEFING } from "@/lib/domain/notes/briefing.ts";
import { linesOf } from "@/lib/domain/notes/lines.ts";
import type { NoteView } from "@/lib/operations/notes/list-notes.ts";
import { Label, toneColors } from "../../_components/notices.tsx";
import { formatDate, plural } from "../../_lib/format.ts";
import { EntityLabel } from "../../_shared-settings/entity-icon.tsx";
import { NoteControls } from "./note-controls.tsx";

const scopeNames = { personal: "Personal", repository: "Repository", session: "Session" };

interface NoteRowProps {
  note: NoteView;
  /** Undefined while GitHub cannot say. */
  active: EntityName | null | undefined;
  isOff: boolean;
}

/** What an agent gets of it at the start of a session. */
function reachOf({ note, active, isOff }: NoteRowProps): string {
  const { scope, content, unavailable, lines, shownLines, waiting, billingEntity } = note;
  if (!content) return unavailable ? "Not shown until GitHub answers" : "Not shown or exported";
  if (isOff) return "Not in use: notes are off";
  if (content.approved)
    return `An edit waits for your approval${active ? ". Sessions start with the approved version" : ""}`;
  if (waiting) return "Waits for your approval";
  if (active === undefined) return "";
  if (active === null) return "Not in use: you have no default billing entity";
  if (active.type !== billingEntity.type || active.login !== billingEntity.login) {
    return "Not in use: another entity owns it";
  }
  if (scope !== "personal" || lines === 0) return "Agents get its name";
  if (shownLines === 0) return `Past the first ${BRIEFING.lines} lines: agents get its name`;
  return shownLines === lines ? "Agents get all of it" : `Agents get lines 1 to ${shownLines}`;
}

export function NoteRow(props: NoteRowProps) {
  const { note, isOff } = props;
  const { id, scope, content, lines, shownLines, waiting, billingEntity, updatedAt, expiresAt } = note;
  const title = content?.path ?? `A note in a repository${note.unavailable ? "" : " that you cannot read now"}`;
  return (
    <li className="flex flex-col gap-2 px-4 py-3 [&:has(textarea)>details]:hidden">
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="flex min-w-0 flex-col gap-1">
          <p className={`wrap-anywhere font-semibold ${content ? "font-mono" : ""}`}>{title}</p>
          <div className="wrap-anywhere flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
            <Label>{[scopeNames[scope], content?.repository ?? content?.session].filter(Boolean).join(": ")}</Label>
            <EntityLabel entity={billingEntity} />
            <span>{reachOf(props)}</span>
            <span>{expiresAt ? `Expires ${formatDate(expiresAt)}` : `Changed ${formatDate(updatedAt)}`}</span>
          </div>
        </div>
        <NoteControls
          id={id}
          title={title}
          toApprove={waiting ? content?.revision : undefined}
          isEdit={Boolean(content?.approved)}
          version={content && { path: content.path, text: content.text, revision: content.revision }}
          editable={!isOff}
        />
      </div>
      {content && lines > 0 && (
        <details open={waiting}>
          <summary className="link w-fit cursor-pointer">{plural(lines, "line")}</summary>
          <NoteText lines={linesOf(content.text)} shown={shownLines} />
        </details>
      )}
      {content?.approved && (
        <details>
          <summary className="link w-fit cursor-pointer">The approved version, at {content.approved.path}</summary>
          <NoteText lines={linesOf(content.approved.text)} shown={0} />
        </details>
      )}
    </li>
  );
}

function NoteText({ lines, shown }: { lines: string[]; shown: number }) {
  const parts = shown > 0 && shown < lines.length ? [lines.slice(0, shown), lines.slice(shown)] : [lines];
  const style = "wrap-anywhere whitespace-pre-wrap px-3 py-2 font-mono text-xs";
  return (
    <div className="box mt-2 bg-subtle">
      <pre dir="auto" className={style}>
        {parts[0]?.join("\n")}
      </pre>
      {parts[1] && (
        <>
          <p className={`border-y px-3 py-2 font-semibold ${toneColors.attention}`}>
            The first {BRIEFING.lines} lines end here. Agents are told of the rest, and can view it.
          </p>
          <pre dir="auto" className={style}>
            {parts[1].join("\n")}
          </pre>
        </>
      )}
    </div>
  );
}
