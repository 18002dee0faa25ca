import { EditDiff } from "@/app/_components/edit-diff.tsx";
import { Link } from "@/app/_components/link.tsx";
import { MemorySource } from "@/app/_components/memory-source.tsx";
import { Label } from "@/app/_components/notices.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { VerdictBadge } from "@/app/_components/verdict.tsx";
import { factPath, type RepositoryName } from "@/app/_lib/links.ts";
import type { Suggestion } from "@/lib/domain/learning.ts";

interface Props {
  suggestion: Suggestion;
  repository: RepositoryName;
}

const outcomes = { open: "is still open", merged: "was merged", abandoned: "was closed without merging" };
const relations = { replaces: "Would replace", rewording: "Rewords", contradiction: "Contradicts" };

export function SuggestionTitle({ suggestion, repository }: Props) {
  return (
    <Link href={factPath(repository, suggestion.id)} className="font-semibold text-base hover:text-accent">
      <StoredText text={suggestion.fact} />
    </Link>
  );
}

export function Evidence({ suggestion, repository }: Props) {
  const { confidence, subject, paths, reason, citations, excerpts, comments, rivals, source, author } = suggestion;
  const quotes = citations.filter((citation) => citation.type === "text");
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
        {confidence !== null && <strong className="text-fg">{Math.round(confidence * 100)}% confidence</strong>}
        {suggestion.approved && <strong className="text-fg">Edit of an approved fact</strong>}
        <VerdictBadge verdict={suggestion.verification} />
        <Label>{subject}</Label>
        {paths.length > 0 && <code className="wrap-anywhere">{paths.join(", ")}</code>}
        <span>
          <MemorySource source={source} />
          {author && `, ${author}`}
        </span>
      </div>
      {suggestion.approved && <EditDiff approved={suggestion.approved} proposed={suggestion} />}
      {reason && <StoredText text={reason} />}
      {quotes.map(({ text }) => (
        <blockquote key={text} className="border-l-4 pl-3 text-muted">
          <StoredText text={text} />
        </blockquote>
      ))}
      {excerpts.map(({ path, lineStart, lines }) => (
        <figure key={`${path}:${lineStart}`} className="box bg-subtle font-mono text-xs">
          <figcaption className="wrap-anywhere border-b px-3 py-1 text-muted">
            {path}:{lineStart}
          </figcaption>
          <pre className="wrap-anywhere max-h-40 overflow-hidden whitespace-pre-wrap px-3 py-2">{lines.join("\n")}</pre>
        </figure>
      ))}
      {[...new Set(comments.map(whatFollowed))].map((sentence) => (
        <p key={sentence} className="text-muted text-xs">
          {sentence}
        </p>
      ))}
      {rivals.map(({ id, fact, relation }) => (
        <p key={id} className="text-xs">
          <strong className="text-attention">{relations[relation]}:</strong>{" "}
          <Link href={factPath(repository, id)} className="link">
            <StoredText text={fact} />
          </Link>
        </p>
      ))}
    </>
  );
}

function whatFollowed({ author, pullNumber, outcome, linesChanged }: Suggestion["comments"][number]): string {
  const unchanged = outcome === "open" ? "The lines have not been changed yet. " : "The lines were left as they were. ";
  const lines = linesChanged === null ? "" : linesChanged ? "The lines were then changed. " : unchanged;
  return `${author} said so on #${pullNumber}. ${lines}The pull request ${outcomes[outcome]}.`;
}
