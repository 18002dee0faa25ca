import type { ReactNode } from "react";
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

export function QueueRow({ id, children }: { id: string; children: ReactNode }) {
  return (
    <li
      id={rowId(id)}
      tabIndex={-1}
      className="flex gap-3 px-4 py-3 focus:outline-(--focus-outlineColor) focus:outline-2 focus:-outline-offset-2"
    >
      {children}
    </li>
  );
}
