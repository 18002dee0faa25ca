import { ArrowUpIcon, FileDirectoryFillIcon, FileIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";
import { totalOf, VerdictBar } from "@/app/_components/verdict.tsx";
import { isFiltered, type Query, withQuery } from "@/app/_lib/links.ts";
import type { FolderCoverage } from "@/lib/operations/facts/folder-coverage.ts";

const MAX_COVERED = 30;
const MAX_BARE = 12;

/** Which folders the facts cover. Choosing one filters the list, and shows the folders inside it. */
export function Folders({ path, query, folders }: { path: string; query: Query; folders: FolderCoverage[] }) {
  const { folder } = query;
  const linkTo = (target: string | undefined) => withQuery(path, { ...query, cursor: undefined, folder: target });
  const sorted = folders
    .map((entry) => ({ ...entry, total: totalOf(entry.countByVerdict) }))
    .sort((a, b) => b.total - a.total || a.name.localeCompare(b.name));
  const covered = sorted.filter(({ total }) => total > 0);
  const bare = sorted.filter(({ total }) => total === 0);
  if (sorted.length === 0 && !folder) return null;
  return (
    <nav aria-label="Folders" className="flex shrink-0 flex-col gap-3 lg:w-56">
      <h2 className="wrap-anywhere font-semibold text-base leading-8">{folder ? `In ${folder}/` : "Folders"}</h2>
      {folder && (
        <Link
          href={linkTo(folder.split("/").slice(0, -1).join("/"))}
          className="flex items-center gap-2 text-accent hover:underline"
        >
          <ArrowUpIcon />
          Up one level
        </Link>
      )}
      <ul className="flex flex-col gap-3">
        {covered.slice(0, MAX_COVERED).map(({ name, total, countByVerdict }) => (
          <li key={name} className="flex flex-col gap-1">
            <span className="flex items-center gap-2">
              <span className="flex text-muted">{name ? <FileDirectoryFillIcon /> : <FileIcon />}</span>
              {name ? (
                <Link
                  href={linkTo(folder ? `${folder}/${name}` : name)}
                  className="wrap-anywhere text-accent hover:underline"
                >
                  {name}
                </Link>
              ) : (
                "Files at this level"
              )}
              <span className="ml-auto text-muted">{total}</span>
            </span>
            <VerdictBar counts={countByVerdict} scale={covered[0]?.total} />
          </li>
        ))}
      </ul>
      {covered.length > MAX_COVERED && (
        <p className="text-muted text-xs">And {covered.length - MAX_COVERED} more with facts.</p>
      )}
      {bare.length > 0 && (
        <p className="wrap-anywhere text-muted text-xs">
          No {isFiltered({ ...query, folder: undefined }) ? "matching" : "active"} facts in{" "}
          {bare
            .slice(0, MAX_BARE)
            .map(({ name }) => name)
            .join(", ")}
          {bare.length > MAX_BARE && ` and ${bare.length - MAX_BARE} more`}.
        </p>
      )}
    </nav>
  );
}
