import { ServerIcon } from "@primer/octicons-react";
import type { PropsWithChildren } from "react";
import { Link } from "@/app/_components/link.tsx";
import type { Overview } from "@/lib/operations/admin/get-overview.ts";
import { entityPath } from "../_lib/links.ts";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";

function ConsoleLinks({
  label,
  title,
  about,
  children,
}: Record<"label" | "title" | "about", string> & PropsWithChildren) {
  return (
    <nav aria-label={label} className="box flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
      <div className="mr-auto">
        <h2 className="font-semibold">{title}</h2>
        <p className="text-muted text-xs">{about}</p>
      </div>
      {children}
    </nav>
  );
}

export function OperatorLink() {
  const about = "Installations, jobs that keep failing, and the optional model.";
  return (
    <ConsoleLinks label="Operator" title="You are an operator" about={about}>
      <Link href="/admin" className="button">
        <ServerIcon />
        This server
      </Link>
    </ConsoleLinks>
  );
}

/** The enterprises and organizations that the viewer owns. */
export function Consoles({ overview: { enterprises, accounts } }: { overview: Overview }) {
  const owned = [
    ...enterprises.map((login) => ({ type: "enterprise", login }) as const),
    ...accounts.filter(({ hasConsole }) => hasConsole).map(({ login }) => ({ type: "organization", login }) as const),
  ];
  if (owned.length === 0) return null;
  return (
    <ConsoleLinks label="Consoles" title="Your consoles" about="Policy, exports and the audit log of what you own.">
      {owned.map(({ type, login }) => (
        <Link key={`${type} ${login}`} href={entityPath({ type, name: login })} className="button">
          <EntityLabel entity={{ type, login }} />
        </Link>
      ))}
    </ConsoleLinks>
  );
}
