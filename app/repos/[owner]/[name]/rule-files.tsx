import { FileIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { totalOf } from "@/app/_components/verdict.tsx";
import { plural } from "@/app/_lib/format.ts";
import { factPath, type Query, type RepositoryName, repositoryPath, withQuery } from "@/app/_lib/links.ts";
import { formatPlace } from "@/lib/domain/citation.ts";
import type { RuleFiles } from "@/lib/operations/facts/rule-files.ts";

interface Props {
  repository: RepositoryName;
  query: Query;
  ruleFiles: RuleFiles;
}

export function LinesToFix({ repository, query: { ref }, ruleFiles: { toFix } }: Props) {
  if (toFix.length === 0) return null;
  return (
    <section aria-labelledby="lines-to-fix" className="box">
      <div className="box-header gap-x-3">
        <h2 id="lines-to-fix" className="font-semibold">
          Lines to fix
        </h2>
        <span className="text-muted text-xs">Agents that read these files are sent to code that is gone.</span>
      </div>
      <ul className="divide-y">
        {toFix.map(({ id, path, line, reason }) => (
          <li key={`${path} ${line} ${reason}`} className="px-4 py-2">
            <Link className="link wrap-anywhere font-mono text-xs" href={withQuery(factPath(repository, id), { ref })}>
              {formatPlace(path, line)}
            </Link>{" "}
            <StoredText text={reason} />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function RulesByFile({ repository, query: { ref, file }, ruleFiles: { files, leftOut } }: Props) {
  if (files.length + leftOut.length === 0) return null;
  return (
    <section aria-labelledby="rule-files" className="box">
      <h2 id="rule-files" className="box-header font-semibold">
        Rules from files
      </h2>
      <ul className="divide-y">
        {files.map(({ path, counts }) => (
          <li key={path} className="flex items-center gap-2 px-4 py-2">
            <FileIcon className="shrink-0 text-muted" />
            <Link
              className="link wrap-anywhere mr-auto aria-[current]:font-semibold"
              aria-current={path === file ? "true" : undefined}
              href={withQuery(repositoryPath(repository), { ref, file: path })}
            >
              {path}
            </Link>
            {counts.stale && <span className="shrink-0 text-danger text-xs">{counts.stale} stale</span>}
            <span className="shrink-0 text-muted text-xs">{plural(totalOf(counts), "rule")}</span>
          </li>
        ))}
      </ul>
      {leftOut.length > 0 && (
        <details className="border-t px-4 py-2" open={leftOut.length <= 3}>
          <summary>Left out in {plural(leftOut.length, "place")}</summary>
          {leftOut.map(({ path, line, why }) => (
            <p key={`${path} ${line}`} className="wrap-anywhere mt-1 text-muted text-xs">
              <code>{formatPlace(path, line)}</code> {why}
            </p>
          ))}
        </details>
      )}
    </section>
  );
}
