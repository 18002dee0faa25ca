export type SettingChange = { setting: string; from: unknown; to: unknown };

/** The edits that differ from `base`, normalized for sending. */
export function patchOf<Settings extends object>(base: Settings, edits: Partial<Settings>): Partial<Settings> {
  const changes = Object.entries(edits)
    .map(([name, value]) => [name, tidy(value)] as const)
    .filter(([name, value]) => !isSame(value, base[name as keyof Settings]));
  return Object.fromEntries(changes) as Partial<Settings>;
}

export function changesBetween<Settings extends object>(before: Settings, after: Settings): SettingChange[] {
  return Object.entries(patchOf(before, after))
    .filter(([setting]) => setting !== "revision")
    .map(([setting, to]) => ({ setting, from: before[setting as keyof Settings], to }));
}

/** A three-way merge. An edited list keeps both sides' additions and removals; any other edited value stays as edited. */
export function rebaseEdits<Settings extends object>(
  edits: Partial<Settings>,
  base: Settings,
  newer: Settings,
): Partial<Settings> {
  const rebased = Object.entries(patchOf(base, edits)).map(([name, edited]) => {
    if (!Array.isArray(edited)) return [name, edited];
    const before = new Set(base[name as keyof Settings] as unknown[]);
    const mine = new Set(edited);
    const kept = (newer[name as keyof Settings] as unknown[]).filter((entry) => mine.has(entry) || !before.has(entry));
    return [name, [...new Set([...kept, ...edited.filter((entry) => !before.has(entry))])]];
  });
  return Object.fromEntries(rebased);
}

/** A list that is typed one entry a line has blank lines and repeats while it is being written. */
function tidy(value: unknown): unknown {
  return Array.isArray(value) ? [...new Set(value.map((entry: string) => entry.trim()).filter(Boolean))] : value;
}

/** Compares lists as sets, since their order matters in no policy. */
function isSame(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return JSON.stringify(a) === JSON.stringify(b);
  const entries = new Set(b);
  return new Set(a).size === entries.size && a.every((entry) => entries.has(entry));
}
