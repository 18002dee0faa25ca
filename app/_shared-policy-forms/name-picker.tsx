import { useState } from "react";

/** Enough to scroll through, and few enough that a keystroke stays quick among thousands. */
const MAX_ROWS = 100;

interface NamePickerProps {
  /** A plural, such as "repositories". */
  things: string;
  names: string[];
  selected: string[];
  onChange(selected: string[]): void;
}

const count = (names: string[]) => names.length.toLocaleString("en-US");

export function NamePicker({ things, names, selected, onChange }: NamePickerProps) {
  const [search, setSearch] = useState("");
  // The selection as it was when the filter was turned on, so that a row does not vanish from under the focus.
  const [only, setOnly] = useState<Set<string> | null>(null);
  const chosen = new Set(selected);
  const wanted = search.trim().toLowerCase();
  const matches = names.filter(
    (name) => (!only || only.has(name) || chosen.has(name)) && name.toLowerCase().includes(wanted),
  );
  // An exact match comes first, or a short name that many others contain could never be reached.
  const exact = matches.findIndex((name) => name.toLowerCase() === wanted);
  if (exact > 0) matches.unshift(...matches.splice(exact, 1));

  function choose(some: string[], on: boolean) {
    for (const name of some) on ? chosen.add(name) : chosen.delete(name);
    onChange([...chosen]);
  }

  const all = wanted || only ? "matches" : "all";
  return (
    <div className="box sm:ml-6">
      <div className="box-header">
        <input
          type="search"
          aria-label={`Search ${things}`}
          placeholder={`Search ${things}`}
          className="control grow basis-48"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          // Enter in a search box must not save the policy.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <label className="flex items-center gap-2">
          <input
            type="checkbox"
            checked={only !== null}
            onChange={(event) => setOnly(event.target.checked ? chosen : null)}
          />
          Show only selected
        </label>
        <div className="flex gap-2">
          <button type="button" className="button" onClick={() => choose(matches, true)}>
            Select {all}
          </button>
          <button type="button" className="button" onClick={() => choose(matches, false)}>
            Clear {all}
          </button>
        </div>
      </div>
      <ul className="max-h-64 overflow-y-auto **:scroll-mb-0!">
        {matches.slice(0, MAX_ROWS).map((name) => (
          <li key={name}>
            <label className="wrap-anywhere flex cursor-pointer items-center gap-2 px-4 py-1.5 hover:bg-subtle">
              <input
                type="checkbox"
                checked={chosen.has(name)}
                onChange={(event) => choose([name], event.target.checked)}
              />
              {name}
            </label>
          </li>
        ))}
      </ul>
      {matches.length === 0 && (
        <p className="px-4 py-6 text-center text-muted">
          {names.length === 0
            ? `No ${things} have the App. Install it on GitHub first.`
            : `No ${things} match. ${only ? "Turn off “Show only selected”." : "Try a shorter search."}`}
        </p>
      )}
      <p aria-live="polite" className="border-t px-4 py-2 text-muted text-xs">
        <strong className="font-semibold text-fg">
          {count(selected)} of {count(names)} selected.
        </strong>{" "}
        {all === "matches" && `${count(matches)} ${matches.length === 1 ? "matches" : "match"}. `}
        {matches.length > MAX_ROWS && `The first ${MAX_ROWS} are shown: search to find the others.`}
      </p>
    </div>
  );
}
