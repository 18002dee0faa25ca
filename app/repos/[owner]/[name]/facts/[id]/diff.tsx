import { plural } from "@/app/_lib/format.ts";
import { highlight } from "@/app/_lib/highlight.ts";
import type { CitationDiff } from "@/lib/domain/packet.ts";
import { CodeLine, LineNumber } from "./code-excerpt.tsx";

export function Diffs({ diffs }: { diffs: CitationDiff[] }) {
  return (
    <div className="divide-y">
      {diffs.map((diff) => (
        <Diff key={`${diff.oldPath} ${diff.lines[0]?.oldNumber} ${diff.lines.length}`} diff={diff} />
      ))}
    </div>
  );
}

const looks = {
  kept: { Line: "span", sign: " ", colors: "" },
  removed: { Line: "del", sign: "-", colors: "bg-(--bgColor-danger-muted)" },
  added: { Line: "ins", sign: "+", colors: "bg-(--bgColor-success-muted)" },
} as const;

async function Diff({ diff: { oldPath, newPath, lines, omitted } }: { diff: CitationDiff }) {
  const tokens = await highlight(
    lines.map(({ text }) => text),
    oldPath,
  );
  return (
    <figure>
      <figcaption className="wrap-anywhere px-4 py-2 font-mono text-muted text-xs">
        {oldPath}
        {newPath === null ? " (deleted)" : newPath !== oldPath && ` → ${newPath}`}
      </figcaption>
      <pre className="pb-2 font-mono text-xs leading-5">
        {lines.map(({ oldNumber, newNumber }, index) => {
          const { Line, sign, colors } = looks[newNumber === null ? "removed" : oldNumber === null ? "added" : "kept"];
          return (
            <Line key={`${oldNumber} ${newNumber}`} className={`flex no-underline ${colors}`}>
              <LineNumber number={newNumber ?? oldNumber} />
              <span className="w-4 shrink-0 select-none">{sign}</span>
              <CodeLine tokens={tokens[index] ?? []} />
            </Line>
          );
        })}
      </pre>
      {omitted > 0 && <p className="px-4 pb-2 text-muted text-xs">And {plural(omitted, "more line")}.</p>}
    </figure>
  );
}
