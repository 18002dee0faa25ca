import { highlight, type Token } from "@/app/_lib/highlight.ts";
import type { Excerpt } from "@/lib/domain/citation.ts";

interface CodeExcerptProps {
  excerpt: Excerpt;
  firstCitedLine: number;
  path: string;
  changed: boolean;
}

export async function CodeExcerpt({ excerpt, firstCitedLine, path, changed }: CodeExcerptProps) {
  const { before, lines, after } = excerpt;
  const highlighted = await highlight([...before, ...lines, ...after], path);
  const rows = highlighted.map((tokens, index) => ({ tokens, number: firstCitedLine - before.length + index }));
  const citedColors = changed
    ? "border-(--borderColor-attention-emphasis) bg-(--bgColor-attention-muted)"
    : "border-(--borderColor-accent-emphasis) bg-(--bgColor-accent-muted)";
  return (
    <pre className="pb-2 font-mono text-xs leading-5">
      {rows.map(({ tokens, number }) => {
        const isCited = number >= firstCitedLine && number < firstCitedLine + lines.length;
        const Line = isCited ? "mark" : "span";
        return (
          <Line key={number} className={`flex border-l-2 text-fg ${isCited ? citedColors : "border-transparent"}`}>
            <LineNumber number={number} />
            <CodeLine tokens={tokens} />
          </Line>
        );
      })}
    </pre>
  );
}

export function LineNumber({ number }: { number: number | null }) {
  return <span className="w-12 shrink-0 select-none pr-4 text-right text-muted">{number}</span>;
}

export function CodeLine({ tokens }: { tokens: Token[] }) {
  let column = 0;
  return (
    <code className="wrap-anywhere min-w-0 whitespace-pre-wrap pr-4">
      {tokens.map(({ content, htmlStyle }) => {
        column += content.length;
        return (
          <span key={column} className={htmlStyle && "token"} style={htmlStyle}>
            {content}
          </span>
        );
      })}
    </code>
  );
}
