import { Link } from "../../_components/link.tsx";
import { EmptyState, ErrorNotice, Notice } from "../../_components/notices.tsx";
import { Pager } from "../../_components/pager.tsx";
import { attempt } from "../../_lib/attempt.ts";
import { operations } from "../../_lib/runtime.ts";
import { arePreferencesOff, type ListProps } from "../inspected.ts";
import { DeleteAllNotes } from "./note-controls.tsx";
import { NoteRow } from "./note-row.tsx";

/** A note may be a quarter of a megabyte. */
const PAGE_SIZE = 20;

export async function Notes({ actor, query, inspected }: ListProps) {
  const { value: page, problem } = await attempt(
    operations().listNotes(actor, { cursor: query.notes, waiting: query.waiting, limit: PAGE_SIZE }),
  );
  if (problem) return <ErrorNotice message={problem.message} />;
  const isOff = arePreferencesOff(inspected);
  return (
    <>
      {isOff && (
        <Notice tone="attention">
          Notes are off while preferences are, so your agents neither read nor write any. You can still export and
          delete them.
        </Notice>
      )}
      {query.waiting && (
        <Notice tone="neutral">
          {page.items.length > 0 ? "These notes wait for your approval." : "No note waits for your approval."}{" "}
          <Link className="link" href="/settings#notes">
            Show all notes
          </Link>
        </Notice>
      )}
      {page.items.length === 0 ? (
        !query.waiting && (
          <div className="box">
            <EmptyState level={3} title="No notes">
              <p className="text-muted">Ask your agent to take a note, or bring those of VS Code or Claude Code:</p>
              <code className="box bg-subtle px-3 py-2">ibid import FOLDER</code>
            </EmptyState>
          </div>
        )
      ) : (
        <>
          <ul aria-label="Notes" className="box divide-y">
            {page.items.map((note) => (
              <NoteRow key={note.id} note={note} active={inspected?.billing?.active} isOff={isOff} />
            ))}
          </ul>
          <Pager label="Pages of notes" path="/settings" query={query} section="notes" nextCursor={page.nextCursor} />
          <div className="flex flex-wrap items-start gap-2">
            {page.items.some(({ unavailable }) => unavailable) ? (
              <p className="w-full text-muted">
                Notes cannot be exported until GitHub answers, since some would be missing.
              </p>
            ) : (
              <a className="button" href="/settings/notes/export">
                Export notes
              </a>
            )}
            <DeleteAllNotes />
          </div>
        </>
      )}
    </>
  );
}
