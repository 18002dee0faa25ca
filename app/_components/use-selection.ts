import { useState } from "react";

/** Which of the listed rows are ticked. A row that has left the list is no longer selected. */
export function useSelection(ids: string[]) {
  const [ticked, select] = useState<string[]>([]);
  const selected = ids.filter((id) => ticked.includes(id));
  const toggle = (id: string) =>
    select((earlier) => (earlier.includes(id) ? earlier.filter((other) => other !== id) : [...earlier, id]));
  return { selected, select, toggle };
}
