import { Link } from "@/app/_components/link.tsx";
import type { PersonActor } from "@/lib/domain/access.ts";
import { attempt } from "../_lib/attempt.ts";
import { entityPath } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";

/** An enterprise owner may lack access to an organization's console, so only the accessible ones are linked. */
export async function OrganizationList({ actor, logins }: { actor: PersonActor; logins: string[] }) {
  const rows = await Promise.all(
    logins.map(async (name) => {
      const entity = { type: "organization", name } as const;
      const { problem } = await attempt(operations().describeEntity(actor, entity));
      return { name, href: problem ? null : entityPath(entity) };
    }),
  );
  return (
    <Section title="Organizations" description="Those that have the App. Each has a console for its own owners.">
      <ul className="box divide-y">
        {rows.map(({ name, href }) => (
          <li key={name} className="flex flex-wrap items-center justify-between gap-2 px-4 py-2">
            <EntityLabel entity={{ type: "organization", login: name }} />
            {href && (
              <Link className="link" href={href} aria-label={`Open console of ${name}`}>
                Open console
              </Link>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
