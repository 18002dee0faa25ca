import { useState } from "react";

export interface Draft<Settings> {
  values: Settings;
  /** Only what differs from the saved settings, so that a save does not undo another admin's change to the rest. */
  patch: Partial<Settings>;
  set<Name extends keyof Settings>(name: Name): (value: Settings[Name]) => void;
  /** Drops the edits, unless more have been made since this draft was rendered. */
  clear(): void;
}

export function useDraft<Settings extends object>(saved: Settings): Draft<Settings> {
  const [edits, setEdits] = useState<Partial<Settings>>({});
  const changes = Object.entries(edits)
    .map(([name, value]) => [name, tidy(value)] as const)
    .filter(([name, value]) => !isSame(value, saved[name as keyof Settings]));
  return {
    values: { ...saved, ...edits },
    patch: Object.fromEntries(changes) as Partial<Settings>,
    set: (name) => (value) => setEdits((current) => ({ ...current, [name]: value })),
    clear: () => setEdits((current) => (current === edits ? {} : current)),
  };
}

/** A list that is typed one entry a line has blank lines and repeats while it is being written. */
function tidy(value: unknown): unknown {
  return Array.isArray(value) ? [...new Set(value.map((entry: string) => entry.trim()).filter(Boolean))] : value;
}

/** The order of a list means nothing in any policy. */
function isSame(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  const entries = new Set(b);
  return a.length === entries.size && a.every((entry) => entries.has(entry));
}
