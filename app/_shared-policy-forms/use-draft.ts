import { useRouter } from "next/navigation";
import { startTransition, useEffect, useEffectEvent, useRef, useState } from "react";
import { readDraft, writeDraft } from "../_components/draft-store.ts";
import { draftKey } from "../_components/use-typed-text.ts";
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

/**
 * The unsaved edits of a settings form, which are also kept in the browser, as `withoutSecrets` gives them.
 * `loaded` must keep its identity until the server renders the page again.
 */
export function useDraft<Settings extends Revised>(
  loaded: Settings,
  withoutSecrets = (edits: Partial<Settings>) => edits,
) {
  const router = useRouter();
  const [state, setState] = useState<State<Settings>>({ loaded, base: loaded, edits: {}, conflict: null });
  if (state.loaded !== loaded) setState(afterRefresh(state, loaded));
  const { base, edits, conflict } = state;
  const changes = patchOf(base, edits);

  const key = useRef("");
  const restore = useEffectEvent(() => {
    key.current = draftKey(Object.keys(loaded).join());
    const kept = readDraft<Pick<State<Settings>, "base" | "edits">>(key.current);
    if (!kept) return;
    // A save may have gone through without its answer.
    if (Object.keys(patchOf(loaded, kept.edits)).length === 0) writeDraft(key.current, undefined);
    else setState(afterRefresh({ ...kept, loaded, conflict: null }, loaded));
  });
  useEffect(() => restore(), []);

  const toKeep = JSON.stringify(patchOf(base, withoutSecrets(changes)));
  const kept = useRef(toKeep);
  useEffect(() => {
    // A tab that has edited nothing must not erase the draft of another.
    if (toKeep === "{}" && kept.current === toKeep) return;
    kept.current = toKeep;
    const unsaved = JSON.parse(toKeep);
    writeDraft(key.current, toKeep === "{}" ? undefined : { base, edits: unsaved }, unsaved);
  }, [toKeep, base]);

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
    accept(saved: Settings) {
      // At once, since a page that fails to load again takes this form with it.
      writeDraft(key.current, undefined);
      refreshWith((current) => ({ base: saved, edits: current.edits === edits ? {} : current.edits, conflict: null }));
    },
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
