import { useRouter } from "next/navigation";
import { startTransition, useState } from "react";
import { changesBetween, patchOf, rebaseEdits, type SettingChange } from "./draft-changes.ts";

export type Revised = { revision: string };
export type Draft<Settings extends Revised> = ReturnType<typeof useDraft<Settings>>;

interface State<Settings> {
  /** The last `loaded`, by identity: each refresh of the page gives a new object. */
  loaded: Settings;
  /** The settings that the edits are relative to. After a save, it is the response until the page refreshes. */
  base: Settings;
  edits: Partial<Settings>;
  /** The changes that someone else saved during editing. The edits have been rebased onto them. */
  conflict: SettingChange[] | null;
}

/** The unsaved edits of a settings form. `loaded` must keep its identity until the server renders the page again. */
export function useDraft<Settings extends Revised>(loaded: Settings) {
  const router = useRouter();
  const [state, setState] = useState<State<Settings>>({ loaded, base: loaded, edits: {}, conflict: null });
  if (state.loaded !== loaded) setState(afterRefresh(state, loaded));
  const { base, edits, conflict } = state;
  const changes = patchOf(base, edits);

  // One transition, so that the fields and the effective values update together.
  const refreshWith = (change: (current: State<Settings>) => Partial<State<Settings>>) =>
    startTransition(() => {
      router.refresh();
      setState((current) => ({ ...current, ...change(current) }));
    });

  return {
    values: { ...base, ...edits },
    /** What differs from the saved settings, and their revision. */
    patch: { ...changes, revision: base.revision },
    isChanged: Object.keys(changes).length > 0,
    conflict,
    set<Name extends keyof Settings>(name: Name) {
      return (value: Settings[Name]) =>
        setState((current) => ({ ...current, edits: { ...current.edits, [name]: value } }));
    },
    discard: () => setState((current) => ({ ...current, edits: {}, conflict: null })),
    /** After a save: shows what was saved, and drops the edits unless more have been made since this render. */
    accept: (saved: Settings) =>
      refreshWith((current) => ({ base: saved, edits: current.edits === edits ? {} : current.edits, conflict: null })),
    /** After a `conflict`: loads the newer settings, onto which the edits are then merged. */
    reload: () => refreshWith(() => ({ conflict: [] })),
  };
}

function afterRefresh<Settings extends Revised>(state: State<Settings>, loaded: Settings): State<Settings> {
  const { base, edits, conflict } = state;
  if (loaded.revision === base.revision) return { ...state, loaded, base: loaded };
  const rebased = rebaseEdits(edits, base, loaded);
  const isEditing = conflict !== null || Object.keys(rebased).length > 0;
  return {
    loaded,
    base: loaded,
    edits: rebased,
    conflict: isEditing ? [...(conflict ?? []), ...changesBetween(base, loaded)] : null,
  };
}
