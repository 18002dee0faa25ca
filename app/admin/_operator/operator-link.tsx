import { ServerIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";

export function OperatorLink() {
  return (
    <nav aria-label="Operator" className="box flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
      <div className="mr-auto">
        <h2 className="font-semibold">You are an operator</h2>
        <p className="text-muted text-xs">Installations, jobs that keep failing, and the optional model.</p>
      </div>
      <Link href="/admin" className="button">
        <ServerIcon />
        This server
      </Link>
    </nav>
  );
}
