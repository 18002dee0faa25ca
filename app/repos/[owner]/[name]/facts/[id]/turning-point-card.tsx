import { GitCommitIcon } from "@primer/octicons-react";
import { formatDate, shortCommit } from "@/app/_lib/format.ts";
import type { Verdict } from "@/lib/domain/citation.ts";
import type { TurningPoint } from "@/lib/operations/facts/find-turning-point.ts";
import { Diffs } from "./diff.tsx";

interface TurningPointCardProps {
  turningPoint: TurningPoint;
  verdict: Verdict;
  repositoryUrl: string;
}

export function TurningPointCard({ turningPoint, verdict, repositoryUrl }: TurningPointCardProps) {
  const { commit, title, author, date, diffs } = turningPoint;
  const heading = `The commit that made it ${verdict}`;
  return (
    <section aria-label={heading} className="flex flex-col gap-4">
      <h2 className="font-semibold text-base">{heading}</h2>
      <div className="box">
        <div className="box-header gap-x-2">
          <GitCommitIcon className="text-muted" />
          <strong className="wrap-anywhere">{title}</strong>
          <span className="mr-auto text-muted text-xs">
            {author}, {formatDate(date)}
          </span>
          <a className="link font-mono text-xs" href={`${repositoryUrl}/commit/${commit}`}>
            {shortCommit(commit)}
          </a>
        </div>
        <Diffs diffs={diffs} />
      </div>
    </section>
  );
}
