import type { ReactNode } from "react";
import { MemorySource } from "@/app/_components/memory-source.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { formatDate, stateNames } from "@/app/_lib/format.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

export function FactDetails({ memory }: { memory: MemoryView }) {
  return (
    <dl className="wrap-anywhere shrink-0 divide-y md:w-60">
      <Detail term="Reason">
        {memory.reason ? <StoredText text={memory.reason} /> : <span className="text-muted">None given</span>}
      </Detail>
      <Detail term="Subject">{memory.subject}</Detail>
      {memory.paths.length > 0 && (
        <Detail term="Applies to">
          <code className="whitespace-pre-line">{memory.paths.join("\n")}</code>
        </Detail>
      )}
      <Detail term="Source">
        <MemorySource source={memory.source} />
        <p className="text-muted text-xs">
          {memory.author && `${memory.author}, `}
          {formatDate(memory.createdAt)}
        </p>
      </Detail>
      <Detail term="State">{stateNames[memory.state]}</Detail>
      <Detail term="Expires">
        {formatDate(memory.expiresAt)}
        <p className="text-muted text-xs">An upvote or a confirmation renews it.</p>
      </Detail>
      <Detail term="Id">
        <code className="select-all text-xs">{memory.id}</code>
      </Detail>
    </dl>
  );
}

function Detail({ term, children }: { term: string; children: ReactNode }) {
  return (
    <div className="py-3 first:pt-0">
      <dt className="mb-1 font-semibold text-muted text-xs">{term}</dt>
      <dd>{children}</dd>
    </div>
  );
}
