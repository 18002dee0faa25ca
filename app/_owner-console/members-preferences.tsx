import Form from "next/form";
import { Link } from "@/app/_components/link.tsx";
import { EmptyState, ErrorNotice } from "../_components/notices.tsx";
import { Pager } from "../_components/pager.tsx";
import { SearchBox } from "../_components/search-box.tsx";
import { attempt } from "../_lib/attempt.ts";
import { plural } from "../_lib/format.ts";
import { entityPath, readQuery, withQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { onePersonsPreferences } from "./one-persons-preferences.tsx";

export async function membersPreferences(visit: EntityVisit) {
  const { actor, entity, path, searchParams } = visit;
  const { user, ...query } = await readQuery(searchParams, "user", "q", "cursor");
  if (user) return onePersonsPreferences(visit, user.trim().replace(/^@/, ""), query.cursor);

  const { value: people, problem } = await attempt(
    operations().listPeople(actor, entity, { ...query, q: query.q?.trim().replace(/^@/, "") }),
  );
  const owners = entity.type === "enterprise" ? "this enterprise or its organizations own" : "this organization owns";
  return (
    <Section title="Members' preferences" description={`The people whose preferences or notes ${owners}.`}>
      <Form action={path} className="flex gap-2">
        <SearchBox value={query.q} label="Search people" placeholder="Search by login" />
      </Form>
      <ErrorNotice message={problem?.message} />
      {people?.items.length === 0 && <Nobody visit={visit} isFiltered={Boolean(query.q || query.cursor)} />}
      {people && people.items.length > 0 && (
        <ul aria-label="People" className="box divide-y">
          {people.items.map(({ login, preferences, notes }) => (
            <li key={login} className="flex justify-between gap-4 px-4 py-3">
              <Link className="link wrap-anywhere font-semibold" href={withQuery(path, { user: login })}>
                {login}
              </Link>
              <span className="shrink-0 text-muted">
                {plural(preferences, "preference")}
                {notes > 0 && `, ${plural(notes, "note")}`}
              </span>
            </li>
          ))}
        </ul>
      )}
      <Pager label="Pages of people" path={path} query={query} nextCursor={people?.nextCursor} />
    </Section>
  );
}

function Nobody({ visit: { entity, path }, isFiltered }: { visit: EntityVisit; isFiltered: boolean }) {
  return isFiltered ? (
    <EmptyState title="Nobody matches">
      <Link className="button" href={path}>
        Show everyone
      </Link>
    </EmptyState>
  ) : (
    <EmptyState title="No preferences or notes yet">
      <p className="text-muted">Members' agents can store them once the policy has preferences enabled.</p>
      <Link className="button" href={`${entityPath(entity)}/policy`}>
        See the policy
      </Link>
    </EmptyState>
  );
}
