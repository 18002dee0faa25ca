import { formatPlace } from "@/lib/domain/citation.ts";
import type { CitationView, MemoryContent } from "@/lib/domain/memory.ts";
import { StoredText } from "./stored-text.tsx";

export function citationLine(citation: CitationView): string {
  if (citation.type === "text") return citation.text.replace(/\s+/g, " ");
  const place = formatPlace(citation.path, citation.lineStart, citation.lineEnd);
  return citation.note ? `${place} (${citation.note})` : place;
}

const fields: Record<string, (content: MemoryContent) => string> = {
  Wording: ({ fact }) => fact,
  Subject: ({ subject }) => subject,
  Reason: ({ reason }) => reason,
  "Applies to": ({ paths }) => paths.join(", "),
  Citations: ({ citations }) => citations.map(citationLine).join("; "),
  Replaces: ({ replaces }) => replaces.join(", "),
  Source: ({ source }) => Object.values(source).filter(Boolean).join(", "),
};

/** Each field that an edit changes, as it is approved and as it would be. */
export function EditDiff({ approved, proposed }: { approved: MemoryContent; proposed: MemoryContent }) {
  const changed = Object.entries(fields)
    .map(([name, read]) => ({ name, before: read(approved), after: read(proposed) }))
    .filter(({ before, after }) => before !== after);
  if (changed.length === 0)
    return <p className="text-muted">It restates or re-anchors this memory, and changes none of its words.</p>;
  return (
    <dl aria-label="Changes" className="flex flex-col gap-2">
      {changed.map(({ name, before, after }) => (
        <div key={name}>
          <dt className="font-semibold text-muted text-xs">{name}</dt>
          <dd className="box overflow-hidden">
            {before && <DiffLine sign="-" text={before} other={after} />}
            {after && <DiffLine sign="+" text={after} other={before} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

const looks = {
  "-": { Line: "del", colors: "bg-(--bgColor-danger-muted)" },
  "+": { Line: "ins", colors: "bg-(--bgColor-success-muted)" },
} as const;

/** The words between the start and the end that both texts share are bold. */
function DiffLine({ sign, text, other }: { sign: "-" | "+"; text: string; other: string }) {
  const { Line, colors } = looks[sign];
  const words = text.split(/(?<= )/);
  const otherWords = other.split(/(?<= )/);
  const sharedLength = (one: string[], two: string[]) => [...one, null].findIndex((word, index) => word !== two[index]);
  const start = sharedLength(words, otherWords);
  const end = words.length - sharedLength(words.slice(start).reverse(), otherWords.slice(start).reverse());
  return (
    <Line className={`flex gap-2 px-2 py-1 no-underline ${colors}`}>
      <span aria-hidden className="select-none font-mono">
        {sign}
      </span>
      <span className="wrap-anywhere min-w-0">
        <StoredText text={words.slice(0, start).join("")} />
        <strong>
          <StoredText text={words.slice(start, end).join("")} />
        </strong>
        <StoredText text={words.slice(end).join("")} />
      </span>
    </Line>
  );
}
