import { findSecrets } from "@/lib/domain/guard/secrets.ts";

// Unsaved input is kept in the browser, so that it outlasts a navigation, a closed tab and an ended sign-in.

const KEY = "ibid-drafts";
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

interface Stored {
  viewerId: string;
  drafts: Record<string, { value: unknown; at: number }>;
}

/** The person for whom this tab was loaded. Another may have signed in since, in another tab. */
let viewerId: string | undefined;

/** Storage may be turned off or full. The forms then work without it. */
function tolerantly<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function ownDrafts(): Stored["drafts"] | undefined {
  const stored: Stored | null | undefined = tolerantly(() => JSON.parse(localStorage.getItem(KEY) ?? "null"));
  return stored && stored.viewerId === viewerId ? stored.drafts : undefined;
}

function store(drafts: Stored["drafts"]): void {
  tolerantly(() => localStorage.setItem(KEY, JSON.stringify({ viewerId, drafts })));
}

/** Erases old drafts, and those of anyone else. */
export function openDrafts(viewer: string): void {
  viewerId = viewer;
  store(Object.fromEntries(Object.entries(ownDrafts() ?? {}).filter(([, { at }]) => Date.now() - at < KEPT_MS)));
}

export function eraseDrafts(): void {
  tolerantly(() => localStorage.removeItem(KEY));
}

/** For deleted text, which a draft would keep readable. A draft's key has the id of what it edits. */
export function eraseDraftsOf(names: string[]): void {
  const drafts = ownDrafts();
  const isKept = ([key]: [string, unknown]) => !names.some((name) => key.includes(name));
  if (drafts) store(Object.fromEntries(Object.entries(drafts).filter(isKept)));
}

export function readDraft<Value>(key: string): Value | undefined {
  return ownDrafts()?.[key]?.value as Value | undefined;
}

function textOf(value: unknown): string {
  return typeof value === "object" && value !== null ? Object.values(value).map(textOf).join("\n") : `${value}`;
}

/** `undefined` erases the draft, and so does a credential in `typed`. */
export function writeDraft(key: string, value: unknown, typed: unknown = value): void {
  const drafts = ownDrafts();
  if (!drafts) return;
  if (value === undefined || findSecrets(textOf(typed)).length > 0) delete drafts[key];
  else drafts[key] = { value, at: Date.now() };
  store(drafts);
}
