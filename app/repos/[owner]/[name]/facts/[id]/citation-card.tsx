import { FileCodeIcon, QuoteIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Label } from "@/app/_components/notices.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { capitalize, shortCommit } from "@/app/_lib/format.ts";
import { githubFileUrl } from "@/app/_lib/links.ts";
import { formatPlace } from "@/lib/domain/citation.ts";
import type { CitationView, FileCitationView } from "@/lib/domain/memory.ts";
import type { Evidence, Exhibit } from "@/lib/operations/facts/get-fact.ts";
import { CodeExcerpt } from "./code-excerpt.tsx";

interface CitationCardProps {
  citation: CitationView;
  evidence?: Evidence | null;
  repositoryUrl: string;
  /** Stands at the foot of a code citation. */
  children: ReactNode;
}

export function CitationCard({ citation, evidence, repositoryUrl, children }: CitationCardProps) {
  if (citation.type === "text") {
    return (
      <blockquote className="box flex gap-3 px-4 py-3">
        <QuoteIcon className="mt-0.5 shrink-0 text-muted" />
        <p className="min-w-0">
          <StoredText text={citation.text} />{" "}
          {citation.url && (
            <a href={citation.url} className="link">
              View the comment
            </a>
          )}
        </p>
      </blockquote>
    );
  }
  const place = formatPlace(citation.path, citation.lineStart, citation.lineEnd);
  return (
    <section className="box">
      <div className="box-header gap-x-2">
        <FileCodeIcon className="text-muted" />
        <h3 className="wrap-anywhere mr-auto font-mono font-semibold text-xs">{place}</h3>
        <Label>{citation.landed ? capitalize(citation.status) : "Not landed"}</Label>
      </div>
      {citation.note && (
        <p className="border-b px-4 py-2">
          <StoredText text={citation.note} />
        </p>
      )}
      <div className="divide-y">
        {evidence && <Side title="Then" exhibit={evidence.anchored} repositoryUrl={repositoryUrl} />}
        {evidence?.current ? (
          <Side
            title="Now"
            exhibit={evidence.current}
            repositoryUrl={repositoryUrl}
            changed={citation.status === "changed"}
          />
        ) : (
          <p className="px-4 py-2 text-muted text-xs">
            <strong className="mr-2 text-fg">Now</strong> {absence(citation)}
          </p>
        )}
        {children}
      </div>
    </section>
  );
}

function absence({ status, landed, sensitive }: FileCitationView): string {
  if (sensitive && landed && status !== "gone")
    return "This code is in a sensitive file, so Ibid checks it but does not show it.";
  if (status === "unknown") return "The code could not be read.";
  return landed ? "This code is gone." : "This code has not landed here.";
}

interface SideProps {
  title: string;
  exhibit: Exhibit;
  repositoryUrl: string;
  changed?: boolean;
}

function Side({ title, exhibit, repositoryUrl, changed = false }: SideProps) {
  const { commit, path, range, excerpt } = exhibit;
  return (
    <figure aria-label={title}>
      <figcaption className="wrap-anywhere px-4 py-2 text-muted text-xs">
        <strong className="mr-2 text-fg">{title}</strong>{" "}
        {commit ? (
          <a className="link font-mono" href={githubFileUrl(repositoryUrl, commit, path, range)}>
            {formatPlace(path, range?.start, range?.end)} at {shortCommit(commit)}
          </a>
        ) : (
          "Not pushed yet. Until then only its author sees this code."
        )}
        {!range && " (cited as a whole)"}
      </figcaption>
      {excerpt && range && <CodeExcerpt excerpt={excerpt} firstCitedLine={range.start} path={path} changed={changed} />}
    </figure>
  );
}
