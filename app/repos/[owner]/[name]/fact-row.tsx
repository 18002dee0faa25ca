import { Link } from "@/app/_components/link.tsx";
import { Label } from "@/app/_components/notices.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { VerdictBadge, VerdictReason } from "@/app/_components/verdict.tsx";
import { describeUse, formatDate } from "@/app/_lib/format.ts";
import { formatPlace } from "@/lib/domain/citation.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

const SHOWN_PLACES = 3;

/** Without `href` for a viewer who cannot open the fact's page. */
export function FactRow({ fact, href }: { fact: MemoryView; href?: string }) {
  const cited = fact.citations.flatMap((citation) =>
    citation.type === "file" ? formatPlace(citation.path, citation.lineStart, citation.lineEnd) : [],
  );
  const places = [...new Set(cited)];
  return (
    <div className="flex min-w-0 grow flex-col items-start gap-x-4 gap-y-1 sm:flex-row">
      <div className="min-w-0 grow">
        {href ? (
          <Link href={href} className="font-semibold text-base hover:text-accent">
            <StoredText text={fact.fact} />
          </Link>
        ) : (
          <p className="font-semibold text-base">
            <StoredText text={fact.fact} />
          </p>
        )}
        <p className="text-muted text-xs empty:hidden">
          <VerdictReason memory={fact} />
        </p>
        <div className="mt-1 flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
          <Label>{fact.subject}</Label>
          {fact.holdsSecret && <strong className="text-danger">Holds a credential</strong>}
          {fact.pendingEdit && <strong className="text-attention">An edit waits</strong>}
          {fact.earlierWordingOf && <span>Earlier wording of a corrected fact</span>}
          {places.slice(0, SHOWN_PLACES).map((place) => (
            <code key={place} className="wrap-anywhere">
              {place}
            </code>
          ))}
          {places.length > SHOWN_PLACES && <span>and {places.length - SHOWN_PLACES} more</span>}
          <span>
            {fact.author && `by ${fact.author} · `}
            {fact.usage && `${describeUse(fact.usage.deliveries)} · `}expires {formatDate(fact.expiresAt)}
          </span>
        </div>
      </div>
      <VerdictBadge verdict={fact.verification} />
    </div>
  );
}
