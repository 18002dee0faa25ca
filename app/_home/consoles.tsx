import { Link } from "@/app/_components/link.tsx";
import type { Overview } from "@/lib/operations/admin/get-overview.ts";
import { entityPath } from "../_owner-console/entity-path.ts";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";

/** The enterprises and organizations that the viewer owns. */
export function Consoles({ overview: { enterprises, accounts } }: { overview: Overview }) {
  const owned = [
    ...enterprises.map((login) => ({ type: "enterprise", login }) as const),
    ...accounts.filter(({ hasConsole }) => hasConsole).map(({ login }) => ({ type: "organization", login }) as const),
  ];
  if (owned.length === 0) return null;
  return (
    <nav aria-label="Consoles" className="box flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
      <div className="mr-auto">
        <h2 className="font-semibold">Your consoles</h2>
        <p className="text-muted text-xs">Policy, exports and the audit log of what you own.</p>
      </div>
      {owned.map(({ type, login }) => (
        <Link key={`${type} ${login}`} href={entityPath({ type, name: login })} className="button">
          <EntityLabel entity={{ type, login }} />
        </Link>
      ))}
    </nav>
  );
}
