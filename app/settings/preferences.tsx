import { Link } from "@/app/_components/link.tsx";
import type { PersonActor } from "@/lib/domain/access.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { MemoryList } from "../_components/memory-list.tsx";
import { EmptyState, ErrorNotice, Notice } from "../_components/notices.tsx";
import { Pager } from "../_components/pager.tsx";
import { StoredText } from "../_components/stored-text.tsx";
import { attempt } from "../_lib/attempt.ts";
import { type Query, withQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { FollowPreferenceLink } from "./follow-preference-link.tsx";
import { arePreferencesOff, type ListProps } from "./inspected.ts";
import { PreferenceControls } from "./preference-controls.tsx";
import { PreferenceDetails } from "./preference-details.tsx";
import { PreferenceSearch, StateTabs } from "./preference-filters.tsx";

/** The same operation also gives facts, and to an owner other people's preferences. */
async function ownPreference(actor: PersonActor, id: string): Promise<MemoryView[]> {
  const { value } = await attempt(operations().getMemory(actor, id));
  return value?.scope === "user" && value.author === actor.login ? [value] : [];
}

export async function Preferences({ actor, query, inspected }: ListProps) {
  const { value: page, problem } = await attempt(operations().browsePreferences(actor, query));
  const items = query.id ? await ownPreference(actor, query.id) : (page?.items ?? []);
  const isOff = arePreferencesOff(inspected);
  return (
    <>
      <FollowPreferenceLink />
      {isOff && (
        <Notice tone="attention">
          {inspected?.preferences?.detail} Your agents neither store nor get any. You can still export and delete them.
        </Notice>
      )}
      {inspected?.billing?.active === null && (
        <Notice tone="attention">
          You belong to several organizations that could own what you store. Your agents store nothing, and get none of
          your preferences or notes, until you{" "}
          <a href="#billing" className="link">
            choose a default billing entity
          </a>
          .
        </Notice>
      )}
      {page?.holdSecrets && (
        <Notice tone="danger">
          <Link className="link" href="/settings?state=hidden">
            Some preferences are hidden
          </Link>{" "}
          because they hold a credential. Edit it out, and revoke it if it is real.
        </Notice>
      )}
      {page && page.withPendingEdits.length > 0 && !query.id && (
        <Notice tone="done">
          Edits of these wait for your approval:
          <ul>
            {page.withPendingEdits.map(({ id, text }) => (
              <li key={id}>
                <Link className="link" href={withQuery("/settings", { id })}>
                  <StoredText text={text} />
                </Link>
              </li>
            ))}
          </ul>
        </Notice>
      )}
      <PreferenceSearch query={query} />
      <ErrorNotice message={problem?.message} />
      <MemoryList
        key={withQuery("", query)}
        of={{ type: "user" }}
        tabs={<StateTabs query={query} countByState={page?.countByState ?? {}} />}
        blank={<NoPreferences query={query} isOff={isOff} />}
        rows={items.map((memory) => ({
          id: memory.id,
          text: memory.fact,
          content: (
            <PreferenceControls memory={memory} changeable={!isOff}>
              <PreferenceDetails memory={memory} billing={inspected?.billing} isOff={isOff} />
            </PreferenceControls>
          ),
        }))}
      />
      {query.id && items.length > 0 && (
        <Link className="button self-center" href="/settings">
          Show all preferences
        </Link>
      )}
      {!query.id && <Pager label="Pages of preferences" path="/settings" query={query} nextCursor={page?.nextCursor} />}
    </>
  );
}

function titleOfBlank({ id, q, cursor, state }: Query): string | undefined {
  if (id) return "This preference is gone, or is not yours";
  if (q || cursor) return "No preference matches";
  if (state === "suggested") return "Nothing waits for your approval";
  if (state === "superseded") return "Nothing has been replaced";
  if (state === "hidden") return "Nothing is hidden";
  return state && "No preference matches";
}

function NoPreferences({ query, isOff }: { query: Query; isOff: boolean }) {
  const title = titleOfBlank(query);
  if (title) {
    return (
      <EmptyState level={3} title={title}>
        <Link className="button" href="/settings">
          Show active preferences
        </Link>
      </EmptyState>
    );
  }
  return (
    <EmptyState level={3} title="No active preferences">
      {isOff ? (
        <a className="button" href="#memory">
          See who turned them off
        </a>
      ) : (
        <>
          <p className="text-muted">Tell your agent how you like to work, or comment on a pull request:</p>
          <code className="box bg-subtle px-3 py-2">/ibid remember for me Ask before adding a dependency</code>
        </>
      )}
    </EmptyState>
  );
}
