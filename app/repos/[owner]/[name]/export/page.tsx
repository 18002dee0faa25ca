import { Breadcrumb, Link } from "@/app/_components/link.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { load } from "@/app/_lib/attempt.ts";
import { type RepositoryName, repositoryPath, withQuery } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";
import { ExportPanel } from "@/app/_shared-settings/export-panel.tsx";

export const metadata = { title: "Export facts" };

export default async function ExportPage({ params }: { params: Promise<RepositoryName> }) {
  const asked = await params;
  const path = repositoryPath(asked);
  const { actor } = await requireViewer(`${path}/export`);
  const scope = { type: "repository", name: `${asked.owner}/${asked.name}` } as const;
  const { value: exports, problem } = await load(operations().listExports(actor, scope));
  if (problem) return <ProblemPage problem={problem} plainPath={`${path}/export`} />;
  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">
      <Breadcrumb href={path} parent={scope.name} current="Export" />
      <h1 className="font-semibold text-2xl">Export facts</h1>
      <p className="text-muted">
        Every fact of this repository with its citations, as a JSON Lines file. Only you can download it, for two hours.
      </p>
      <ExportPanel scope={scope} kind="facts" initial={exports} />
      <p>
        <Link href={withQuery("/import", { repository: scope.name })} className="link">
          Import facts from a file
        </Link>
      </p>
    </div>
  );
}
