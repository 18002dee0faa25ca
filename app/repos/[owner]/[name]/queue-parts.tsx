import type { ReactNode } from "react";
import { Notice } from "@/app/_components/notices.tsx";
import { rowId } from "./use-queue-keys.ts";

export function Shortcuts({ keys }: { keys: Record<string, string> }) {
  return (
    <span className="flex gap-3 text-muted text-xs max-md:hidden">
      {Object.entries(keys).map(([key, action]) => (
        <span key={key}>
          <kbd className="box bg-canvas px-1 font-mono">{key}</kbd> {action}
        </span>
      ))}
    </span>
  );
}

/** It stays in view, since the row that it is about may be far down. */
export function QueueOutcome({ text, isPartial }: { text: string | undefined; isPartial?: boolean }) {
  if (!text) return null;
  return (
    <div className="pointer-events-none sticky top-2 z-10 rounded-md bg-canvas">
      <Notice tone={isPartial ? "attention" : "success"} role="status">
        {text}
      </Notice>
    </div>
  );
}

export function QueueRow({ id, children }: { id: string; children: ReactNode }) {
  return (
    <li
      id={rowId(id)}
      tabIndex={-1}
      className="flex scroll-mt-20 gap-3 px-4 py-3 focus:outline-(--focus-outlineColor) focus:outline-2 focus:-outline-offset-2"
    >
      {children}
    </li>
  );
}
