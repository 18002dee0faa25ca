"use client";

import { usePathname, useRouter } from "next/navigation";
import { startTransition, useOptimistic } from "react";
import { type Query, withQuery } from "@/app/_lib/links.ts";

interface QuerySelectProps {
  label: string;
  name: string;
  query: Query;
  /** The option that stands for leaving the parameter out has the value "". */
  options: { value: string; label: string }[];
}

/** The values in all the page's selects, which are newer than the query while a navigation is pending. */
function shownChoices(): Query {
  const selects = [...document.querySelectorAll<HTMLSelectElement>("select[data-parameter]")];
  return Object.fromEntries(selects.map(({ dataset, value }) => [dataset.parameter, value]));
}

/** A select that sets one query parameter and resets the paging. */
export function QuerySelect({ label, name, query, options }: QuerySelectProps) {
  const router = useRouter();
  const pathname = usePathname();
  const current = query[name] ?? "";
  // The choice shows only while its page loads, so that an abandoned navigation cannot leave it beside other data.
  const [shown, show] = useOptimistic(current);
  const all = options.some(({ value }) => value === current)
    ? options
    : [...options, { value: current, label: current }];
  return (
    <select
      aria-label={label}
      data-parameter={name}
      value={shown}
      className="control field-sizing-content max-w-48 truncate bg-(--button-default-bgColor-rest) pr-2 font-medium"
      onChange={({ target: { value } }) =>
        startTransition(() => {
          show(value);
          // Scrolling would also take the focus, and the next arrow key with it.
          router.push(withQuery(pathname, { ...query, ...shownChoices(), cursor: undefined, [name]: value }), {
            scroll: false,
          });
        })
      }
    >
      {all.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
