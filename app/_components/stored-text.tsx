/** Users' text, shown as text. Backticks only change the typeface; nothing becomes a link or an element of its own making. */
export function StoredText({ text }: { text: string }) {
  return (
    <span dir="auto" className="wrap-anywhere whitespace-pre-line">
      {[...text.matchAll(/`([^`\n]+)`|[^`]+|`/g)].map(({ 0: part, 1: code, index }) =>
        code ? (
          <code key={index} className="rounded-md bg-(--bgColor-neutral-muted) px-1 font-mono text-[0.9em]">
            {code}
          </code>
        ) : (
          part
        ),
      )}
    </span>
  );
}
