/** What the latest action led to. It outlasts its component, which the next load of the page may remove. */
export interface LastAction {
  at: number;
  /** It stored or deleted something. */
  changed: boolean;
  /** What its component told the person. */
  outcome?: { name: string; text: string };
}

/** Longer than a page waits for GitHub. */
const RECENT_MS = 60_000;

let last: LastAction | undefined;
let hasChanged = false;

export function recordAction(changed: boolean, outcome?: LastAction["outcome"]): void {
  last = { at: Date.now(), changed, outcome };
  hasChanged ||= changed;
}

export function forgetAction(): void {
  last = undefined;
}

export function recentAction(withinMs = RECENT_MS): LastAction | undefined {
  return last && Date.now() - last.at < withinMs ? last : undefined;
}

/** Whether the pages that the router remembers may show something that is no longer so. */
export const hasChangedAnything = () => hasChanged;
