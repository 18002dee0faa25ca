import { Breadcrumb } from "@/app/_components/link.tsx";
import { readQuery, repositoryPath, type SearchParams, withQuery } from "../_lib/links.ts";
import { requireViewer } from "../_lib/viewer.ts";
import { ImportForm } from "./import-form.tsx";

export const metadata = { title: "Import" };

export default async function ImportPage({ searchParams }: { searchParams: SearchParams }) {
  const query = await readQuery(searchParams, "repository");
  await requireViewer(withQuery("/import", query));
  const [repository, owner, name] = /^([\w-][\w.-]*)\/([\w.-]+)$/.exec(query.repository ?? "") ?? [];
  const parentPath = owner && name ? repositoryPath({ owner, name }) : "/settings";
  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">
      <Breadcrumb href={parentPath} parent={repository ?? "Your settings"} current="Import" />
      <h1 className="font-semibold text-2xl">Import memories</h1>
      <p className="text-muted">
        From Ibid, Copilot, CodeRabbit, mem0, the MCP memory server or a Markdown rule file. You see a preview before
        anything is stored, and what is already there, or was edited or rejected, is skipped.
      </p>
      <ImportForm initialRepository={repository ?? ""} />
    </div>
  );
}
